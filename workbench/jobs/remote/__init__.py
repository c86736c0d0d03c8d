"""Training on a machine that shares no disk with this one. `ssh/` and `cluster/` are the two ways there."""
