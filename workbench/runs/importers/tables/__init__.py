"""From rows of cells to runs and curves, for every log that is a table of some kind."""
