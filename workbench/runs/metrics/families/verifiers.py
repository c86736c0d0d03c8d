"""The curves of the rewards that check an answer."""

from workbench.runs.metrics.metric import Metric

_READ = "The share of responses from which an answer could be read."
_PARTS = {
    "numeric": "1 for the right final number, the partial reward for a wrong one, and 0 for none.",
    "numeric/format": _READ,
    "numeric/answer": "The share of responses that end in the right number.",
    "math": "1 for an answer that equals the gold one, the partial reward for another, and 0 for none.",
    "math/format": _READ,
    "math/answer": "The share of responses whose answer equals the gold one.",
    "choice": "1 for the right option, the partial reward for another, and 0 for none or for several.",
    "choice/format": _READ,
    "choice/answer": "The share of responses that pick the right option.",
    "qa": "How well the answer matches a gold one.",
    "qa/format": _READ,
    "qa/answer": "How well the answer matches a gold one.",
    "agent": "-1 + format, plus the answer's score once a turn is well formed.",
    "agent/format": "0.5 for each well-formed turn, up to 1.",
    "agent/answer": "How well the answer matches a gold one, whatever the format.",
    "by-source": "The score from the scorer that each row's data source picked.",
    "by-source/format": "The format part, over the rows whose scorer has one.",
    "by-source/answer": "The answer part, over the rows whose scorer has one.",
}

METRICS: tuple[Metric, ...] = tuple(
    Metric(f"{prefix}/{part}", f"{label}: {part.replace('/', ' ')}", meaning, better="higher")
    for prefix, label in (("reward", "Reward"), ("eval/reward", "Held-out reward"))
    for part, meaning in _PARTS.items()
)
