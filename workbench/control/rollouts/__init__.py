"""Collecting and storing experience."""
