"""The one queue of a runs folder: what waits, what trains and what starts next."""
