"""The rules of the games, applied to many positions at once."""
