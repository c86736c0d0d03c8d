"""The reward for a program, from the tests that it passes."""
