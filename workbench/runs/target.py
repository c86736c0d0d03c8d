"""Whether a score reaches `training.stop_at`."""

from workbench.runs.metrics.catalogue import look_up


def reaches(metric: str, score: float | None, target: float | None) -> bool:
    """From above, where lower is better, as for a loss."""
    if score is None or target is None:
        return False
    return score <= target if look_up(metric).better == "lower" else score >= target
