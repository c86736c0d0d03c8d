"""Training on Gymnasium environments."""
