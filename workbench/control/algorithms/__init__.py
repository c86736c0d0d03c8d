"""The control algorithms in plain PyTorch, one to a file. `trainers/trainer.py` calls them."""
