"""The controls, layouts and theme that every page is made of."""
