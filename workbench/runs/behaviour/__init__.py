"""The batches and samples that a language run records."""
