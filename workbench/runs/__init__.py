"""The folder of a run, and all that it stores."""
