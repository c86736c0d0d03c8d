"""Blind tests of two models: the choices that a person makes, the win rate, and training on them."""
