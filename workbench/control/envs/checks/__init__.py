"""Finding what is wrong with an environment, before training and during it."""
