"""Scoring language models on a dataset, and comparing them row by row."""
