"""Resuming, training further and forking runs from the window."""
