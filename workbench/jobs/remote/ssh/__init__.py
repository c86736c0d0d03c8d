"""The ssh transport: training on a machine that the user can log in to."""
