"""The training process and the one loop that every algorithm runs in."""
