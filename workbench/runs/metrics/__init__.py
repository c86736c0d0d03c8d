"""The metric log of a run, and what each metric means."""
