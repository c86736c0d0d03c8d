"""The generated datasets that ship with the project."""
