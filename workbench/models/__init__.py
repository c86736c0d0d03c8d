"""Language models: downloading, loading, rendering, sampling and scoring."""
