"""Checking that a machine is ready to train."""
