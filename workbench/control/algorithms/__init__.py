"""The control algorithms, one to a file."""
