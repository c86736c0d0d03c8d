"""Changing an experiment, in the form or when a run is resumed."""
