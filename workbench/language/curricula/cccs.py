"""StepCoder's curriculum of code completion subtasks (Dou et al., 2024).

The policy finishes a reference solution. Each problem has a start of its own, which moves one stage earlier
whenever the problem's moving pass rate rises above a threshold.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from workbench.data.rows import Row, prompt_text
from workbench.data.scan import fingerprint
from workbench.data.solutions.conditionals import stage_starts
from workbench.data.solutions.demonstrations import demonstration
from workbench.experiment.language.online import PpoSettings
from workbench.language.curricula.reverse_curriculum import stage_metrics
from workbench.language.episodes import Episode, ShuffledPrompts, Start
from workbench.models.rendering import Renderer
from workbench.runs.metrics.log import Metrics
from workbench.system.errors import InputError
from workbench.system.translation import tr


def check_solutions(rows: Sequence[Row], notify: Callable[[str], None]) -> None:
    uncut = sum(len(stage_starts(demonstration(row))) < 2 for row in rows)
    if uncut == len(rows):
        raise InputError(
            "No row has a solution with two conditional statements or more, so there is nowhere to start "
            "but the bare problem. Give the solutions' column the role completion, or choose no curriculum.",
            "algorithm.curriculum",
        )
    if uncut:
        notify(
            tr(
                "Problems without a solution of two conditionals, which always start bare: {count:,}.",
                count=uncut,
            )
        )


@dataclass
class _Progress:
    cuts: list[int]
    """The characters given at each stage."""
    stage: int
    pass_rate: float = 0.0


class Cccs:
    """Problems come in the order that they have without a curriculum."""

    def __init__(
        self, prompts: Sequence[Start], renderer: Renderer, settings: PpoSettings, seed: int, max_length: int
    ) -> None:
        self._order = ShuffledPrompts(prompts, seed)
        self._renderer, self._settings, self._max_length = renderer, settings, max_length
        self._progress = {}
        for start in prompts:
            cuts = stage_starts(demonstration(start.row))
            self._progress[_key(start.row)] = _Progress(cuts, len(cuts) - 1)

    def starts(self, update: int, count: int) -> Sequence[Start]:
        return [self._cut(start) for start in self._order.starts(update, count)]

    def _cut(self, start: Start) -> Start:
        """A stage that would leave the policy no room for the rest is passed over."""
        progress, solution = self._progress[_key(start.row)], demonstration(start.row)
        while progress.stage:
            cut = progress.cuts[progress.stage]
            given = self._renderer.opening_ids(start.row.prompt, solution[:cut], solution[cut:])
            needed = len(given) + self._settings.response_length * (1 - cut / len(solution))
            if len(start.prompt) + needed < self._max_length:
                return replace(start, given=given, stage=progress.stage)
            progress.stage -= 1
        return start

    def observe(self, episodes: Sequence[Episode]) -> Metrics:
        memory = self._settings.cccs_smoothing
        for episode in episodes:
            progress, passed = self._progress[_key(episode.start.row)], bool(episode.score.correct)
            # A batch may hold a problem twice, and the first of them may have moved it on.
            if progress.stage and episode.start.stage == progress.stage:
                progress.pass_rate = memory * progress.pass_rate + (1 - memory) * passed
                if progress.pass_rate > self._settings.cccs_threshold:
                    progress.stage, progress.pass_rate = progress.stage - 1, 0.0
        problems = self._progress.values()
        left, every = sum(each.stage for each in problems), sum(len(each.cuts) - 1 for each in problems)
        return {
            "cccs/progress": 1 - left / max(1, every),
            "cccs/bare": fmean(each.stage == 0 for each in problems),
        } | stage_metrics(episodes, [bool(episode.score.correct) for episode in episodes])

    def state(self) -> dict[str, Any]:
        return {"cccs": {key: [each.stage, each.pass_rate] for key, each in self._progress.items()}}

    def restore(self, state: dict[str, Any]) -> None:
        """A fork may have other problems, or come from a run without this curriculum. Those start afresh."""
        for key, (stage, pass_rate) in state.get("cccs", {}).items():
            if progress := self._progress.get(key):
                progress.stage, progress.pass_rate = stage, pass_rate


def _key(row: Row) -> str:
    """It goes by content, since an episode may come from another process."""
    return f"{fingerprint(prompt_text(row.prompt) + demonstration(row)):x}"
