"""What surrounds every control algorithm: the choice of back end, evaluation and checkpoints."""
