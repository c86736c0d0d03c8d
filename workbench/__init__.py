"""RL Workbench: set up, watch and compare reinforcement-learning experiments."""

__version__ = "0.1.0"
