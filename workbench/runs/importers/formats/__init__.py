"""A reader for each kind of file that other tools write."""
