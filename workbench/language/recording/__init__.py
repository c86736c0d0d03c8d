"""Recording batches token by token, for the inspector."""
