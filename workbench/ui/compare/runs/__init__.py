"""The list of runs, and what can be done with those that are selected."""
