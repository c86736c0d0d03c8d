"""Generating and judging responses during training."""
