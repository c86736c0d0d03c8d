"""Estimating the memory and time that training a model will take."""
