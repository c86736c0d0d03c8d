"""A second opinion on every response, which is logged beside the reward and never trained on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import torch

from workbench.language.context import LanguageContext
from workbench.rewards.loading import check_reward, load_reward
from workbench.rewards.scores import Attempt, Score, Scorer
from workbench.system.errors import InputError, Outage, Problem


@dataclass(frozen=True)
class Judged:
    """The reward, with the judge's score as one more part. The total, which is trained on, is untouched."""

    reward: Scorer
    judge: Scorer

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        with _errors_as_the_judges():
            opinions = self.judge(attempts)
        return [
            replace(score, parts={**score.parts, "judge": opinion.total})
            for score, opinion in zip(self.reward(attempts), opinions, strict=True)
        ]


def with_judge(reward: Scorer, context: LanguageContext, device: torch.device) -> Scorer:
    task = context.experiment.task
    if task.judge is None:
        return reward
    # Loading a model draws random numbers, and a run must train the same with a judge as without.
    with _errors_as_the_judges(), torch.random.fork_rng(devices=[]):
        judge = load_reward([task.judge], context.store, device, context.announce, task.trust_remote_code)
    return Judged(reward, judge)


def check_judge(context: LanguageContext, example: Attempt | None = None) -> None:
    task = context.experiment.task
    if task.judge is None:
        return
    if any(part.model_copy(update={"weight": task.judge.weight}) == task.judge for part in task.reward):
        raise InputError(
            "The judge is a part of the reward, so it would be trained on. Choose another, or none.",
            "task.judge.kind",
        )
    with _errors_as_the_judges():
        check_reward([task.judge], context.store, example)


@contextmanager
def _errors_as_the_judges() -> Iterator[None]:
    """It is built as a reward of one part, so its problems come addressed to that part."""
    try:
        yield
    except InputError as error:
        raise (Outage if isinstance(error, Outage) else InputError).of(
            Problem(problem.message, problem.setting.replace("task.reward.0", "task.judge"))
            for problem in error.problems
        ) from error
