"""Smoothing, thinning and averaging curves."""
