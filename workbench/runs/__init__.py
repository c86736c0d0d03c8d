"""Runs: their folders, metric logs and supervision."""
