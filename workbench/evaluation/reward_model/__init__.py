"""How well a reward model ranks held-out pairs."""
