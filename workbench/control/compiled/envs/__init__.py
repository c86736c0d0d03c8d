"""Compiled twins of Gymnasium's small environments."""
