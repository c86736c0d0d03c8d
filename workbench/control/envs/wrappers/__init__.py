"""The wrappers around an environment: those that a task names, and those that every run adds."""
