"""The three questions of Set up: what to learn, with which algorithm, and for how long."""
