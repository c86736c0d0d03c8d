"""Reading files that another process is still writing."""
