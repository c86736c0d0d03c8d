"""Rewards that a neural network gives: reward models and classifiers."""
