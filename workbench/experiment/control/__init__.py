"""The settings of experiments on Gymnasium environments."""
