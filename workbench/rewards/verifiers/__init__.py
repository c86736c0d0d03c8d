"""Checking a response's final answer against the gold answer."""
