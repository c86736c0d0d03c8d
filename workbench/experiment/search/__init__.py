"""The definition of a sweep: which settings vary, and over what."""
