"""Generated tasks with checkable answers. Each module has a `TASK`, and is quick to import."""
