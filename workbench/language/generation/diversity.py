"""How much responses repeat themselves and one another, and how many say nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise
from statistics import fmean

from workbench.language.episodes import Episode
from workbench.runs.metrics.log import Metrics


def repetition(tokens: Sequence[int]) -> float:
    """The share of its pairs that came earlier in it."""
    return 1 - len(set(pairwise(tokens))) / (len(tokens) - 1) if len(tokens) > 1 else 0.0


def diversity(responses: Sequence[Sequence[int]]) -> float:
    """The chance that a pair in one response is missing from another, whatever the size of the batch."""
    # A pair with the start gives a response of one token something to differ in.
    owners = Counter(pair for tokens in responses for pair in set(pairwise([-1, *tokens])))
    shared = sum(count * (count - 1) for count in owners.values())
    return 1 - shared / max(1, owners.total() * (len(responses) - 1))


def empty_share(episodes: Sequence[Episode]) -> float:
    return fmean(not episode.text.strip() for episode in episodes)


def same_answer_share(episodes: Sequence[Episode]) -> float | None:
    """The share that give the commonest text, whatever its case and punctuation. None for a single prompt."""
    if len({tuple(episode.start.prompt) for episode in episodes}) < 2:
        return None
    texts = (episode.text.strip().casefold() for episode in episodes)
    answers = Counter(" ".join(re.findall(r"-?\w+", text)) or text for text in texts if text)
    return max(answers.values(), default=0) / len(episodes)


def diversity_metrics(episodes: Sequence[Episode]) -> Metrics:
    """Of the tokens that the policy chose, so not of demonstrations or tool output."""
    responses = [list(compress(episode.response, episode.action_mask)) for episode in episodes]
    metrics = {"response/repetition": fmean(map(repetition, responses))}
    return metrics | {"response/diversity": diversity(responses)} if len(responses) > 1 else metrics
