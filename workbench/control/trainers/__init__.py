"""What the control algorithms share: evaluation, checkpoints and the update of a network."""
