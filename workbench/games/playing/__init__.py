"""Playing against a checkpoint, in the window or in a terminal."""
