"""R3 (Xi et al., 2024): start near the end of a correct demonstration, and slide back to the question."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import sqrt
from statistics import fmean
from typing import Any

from workbench.data.rows import Row
from workbench.data.solutions.demonstrations import demonstration, step_starts, steps_given
from workbench.experiment.language.online import DifficultyScaling, PpoSettings
from workbench.language.context import LanguageContext
from workbench.language.episodes import Episode, ShuffledPrompts, Start
from workbench.language.trainers.policy import Policy
from workbench.runs.metrics.log import Metrics
from workbench.system.errors import InputError
from workbench.system.translation import tr

_DISCOUNT = 0.9


def reward_scale(scaling: DifficultyScaling, given: int, steps: int) -> float:
    """Difficulty, mu, is the share of the demonstration's steps that are left to the policy."""
    mu = (steps - given) / steps
    discount = _DISCOUNT ** (steps - given)
    return {"none": 1.0, "linear": mu, "square": mu**2, "sqrt": sqrt(mu), "discount": discount}[scaling]


def check_demonstrations(rows: Sequence[Row], notify: Callable[[str], None]) -> None:
    uncut = sum(len(step_starts(demonstration(row))) < 2 for row in rows)
    if uncut == len(rows):
        raise InputError(
            "No row has a worked solution of two steps or more, so there is nowhere to start but the "
            "question. Give the solutions' column the role completion, or choose no curriculum.",
            "algorithm.curriculum",
        )
    if uncut:
        notify(
            tr(
                "Rows without a solution of two steps, which always start from the question: {count:,}.",
                count=uncut,
            )
        )


def stage_metrics(episodes: Sequence[Episode], successes: Sequence[float]) -> Metrics:
    """Where the episodes started, and the mean success from each start."""
    by_stage = defaultdict(list)
    for episode, success in zip(episodes, successes, strict=True):
        by_stage[episode.start.stage].append(success)
    return {
        "curriculum/start": fmean(episode.start.stage for episode in episodes),
        "curriculum/given_tokens": fmean(len(episode.start.given) for episode in episodes),
    } | {f"curriculum/success/{stage}": fmean(by_stage[stage]) for stage in sorted(by_stage)}


class ReverseCurriculum:
    """Start 0 is the bare question. Problems come in the order that they have without a curriculum."""

    def __init__(
        self, context: LanguageContext[PpoSettings], starts: Sequence[Start], policy: Policy
    ) -> None:
        self._order = ShuffledPrompts(starts, context.seeds[0])
        self._renderer, self._settings = policy.renderer, context.settings
        self._max_length, self._updates = policy.max_length, context.experiment.training.steps
        self._stage = context.settings.curriculum_starts - 1

    def starts(self, update: int, count: int) -> Sequence[Start]:
        points = self._settings.curriculum_starts
        if self._settings.curriculum == "staged":
            # Counted from the last update, so that even a very short run ends on the bare question.
            due = max(0, self._updates - 1 - update) * points // self._updates
            self._stage = min(self._stage, due)  # a run that is trained further does not slide back
            stages = [self._stage] * count
        else:
            stages = [index % points for index in range(update * count, (update + 1) * count)]
        return [self.cut(*pair) for pair in zip(self._order.starts(update, count), stages, strict=True)]

    def cut(self, start: Start, stage: int) -> Start:
        text = demonstration(start.row)
        places = step_starts(text)
        # Fewer steps are given where more would leave the policy no room for the rest.
        room = self._max_length - len(start.prompt)
        given, steps = [], steps_given(len(places), self._settings.curriculum_starts)[stage]
        while steps:
            given = self._renderer.opening_ids(start.row.prompt, text[: places[steps]], text[places[steps] :])
            if len(given) + self._settings.response_length * (1 - steps / len(places)) < room:
                break
            given, steps = [], steps - 1
        scale = reward_scale(self._settings.difficulty_scaling, steps, len(places))
        return replace(start, given=given, stage=stage, reward_scale=scale)

    def observe(self, episodes: Sequence[Episode]) -> Metrics:
        """Success is the reward's verdict where it gives one, and otherwise the score before scaling."""
        scores = [episode.score for episode in episodes]
        return stage_metrics(
            episodes, [each.total if each.correct is None else each.correct for each in scores]
        )

    def state(self) -> dict[str, Any]:
        return {"stage": self._stage}

    def restore(self, state: dict[str, Any]) -> None:
        self._stage = state.get("stage", self._stage)  # a fork begins with its parent's checkpoint
