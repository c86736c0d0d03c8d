"""The Playground: prompt two checkpoints side by side, and examine a reward model."""
