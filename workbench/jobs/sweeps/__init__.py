"""Sweeps as they run: their folders, their trials, the search that chooses them, and their results."""
