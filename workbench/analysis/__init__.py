"""Making sense of runs: curves, statistics, comparisons, diagnosis and exports."""
