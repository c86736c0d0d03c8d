"""Preparing recorded batches for display, token by token."""
