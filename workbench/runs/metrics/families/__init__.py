"""Each module lists the `METRICS` of one family of algorithms."""
