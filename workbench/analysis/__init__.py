"""Smoothing, thinning and comparing curves."""
