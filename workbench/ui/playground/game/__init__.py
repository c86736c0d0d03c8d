"""Playing a board game against a checkpoint."""
