"""The checkpoints in a run's folder, and the checks that they are whole."""
