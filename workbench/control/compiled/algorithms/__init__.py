"""The compiled counterparts of the plain algorithms, with the same parts and the same curves."""
