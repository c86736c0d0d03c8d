"""The settings of experiments on language models."""
