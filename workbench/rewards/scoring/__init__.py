"""Scoring given responses outside training."""
