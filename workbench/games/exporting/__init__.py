"""Writing a network so that it runs without this project."""
