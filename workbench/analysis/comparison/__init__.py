"""Comparing groups of runs: their labels, scores, verdicts and caveats."""
