"""Training by self-play on two-player games."""
