"""The settings of self-play on two-player games."""
