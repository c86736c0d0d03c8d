"""Will it learn? Trying a language experiment on a few dozen prompts, before hours are spent on it."""
