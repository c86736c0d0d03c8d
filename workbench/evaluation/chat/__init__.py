"""Asking a model questions, as the Playground does."""
