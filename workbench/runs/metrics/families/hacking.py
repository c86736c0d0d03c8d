"""The metrics that show whether a reward is being gamed."""

from workbench.runs.metrics.metric import Metric

METRICS = (
    Metric("reward/judge", "Judge's score", "A second opinion that is never trained on.", better="higher"),
    Metric(
        "eval/reward/judge",
        "Held-out judge's score",
        "The judge's mean score on held-out prompts.",
        better="higher",
    ),
    Metric(
        "response/repetition",
        "Repetition",
        "The share of a response's pairs of adjacent tokens that came earlier in it.",
        better="lower",
    ),
    Metric(
        "response/diversity",
        "Diversity",
        "The chance that a pair of adjacent tokens in one response is missing from another. "
        "At 0, all responses are the same.",
    ),
)
