"""Choosing a language model, and what training it will take."""
