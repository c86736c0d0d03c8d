"""The shares of tied groups, cut-off responses and unreadable answers, and how large each may be."""

from collections.abc import Sequence
from statistics import fmean

from workbench.language.episodes import Episode
from workbench.language.generation.rollouts import Collector
from workbench.rewards.scores import Score

MOST_TIED, MOST_CUT_OFF, MOST_UNREADABLE = 0.8, 0.25, 0.5
_FEWEST_JUDGED = 4


def is_tied(group: Sequence[Episode]) -> bool:
    totals = [episode.score.total for episode in group]
    return max(totals) - min(totals) < 1e-9


def tied_share(groups: Sequence[Sequence[Episode]]) -> float:
    return fmean(map(is_tied, groups))


def cut_off_share(episodes: Sequence[Episode]) -> float:
    return fmean(not episode.ended for episode in episodes)


def unreadable_share(episodes: Sequence[Episode], collector: Collector) -> float | None:
    """Of the responses in which a verifier looked for an answer. None where there are too few."""
    judged = (episode.score for episode in episodes if episode.ended or collector.verify_cut_off)
    verdicts = [verdict for score in judged if (verdict := _is_unreadable(score)) is not None]
    return fmean(verdicts) if len(verdicts) >= _FEWEST_JUDGED else None


def _is_unreadable(score: Score) -> bool | None:
    if score.correct is None:
        return None
    parts = [(name.rpartition("/")[2], value) for name, value in score.parts.items()]
    failures = [value == (name != "format") for name, value in parts if name in ("format", "compile-error")]
    return any(failures) if failures else None
