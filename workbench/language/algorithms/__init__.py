"""The language-model algorithms, one to a file."""
