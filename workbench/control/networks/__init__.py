"""Policies, value functions and their optimizers."""
