"""Experiments: their settings, and the registry of algorithms."""
