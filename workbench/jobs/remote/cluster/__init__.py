"""The Ray transport: training on a cluster's node."""
