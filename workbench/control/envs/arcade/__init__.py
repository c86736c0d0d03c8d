"""Snake and falling blocks. Only `environments` imports Gymnasium, so the window can play by the rules."""
