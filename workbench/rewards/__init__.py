"""Rewards for generated text."""
