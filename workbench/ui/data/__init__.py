"""The Data page: check a dataset and see it as a model will."""
