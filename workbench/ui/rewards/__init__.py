"""Choosing a reward, and trying it on responses."""
