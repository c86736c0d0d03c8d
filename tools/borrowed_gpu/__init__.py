"""Testing RL Workbench on a GPU server that has its own PyTorch, but no network and no Qt."""
