"""Settings that suit an environment, or a model and its data, with where each comes from."""
