"""Scoring typed or sampled text as a run would. Arguments and results are free of torch."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import cast

from workbench.experiment.language.experiment import LanguageTask
from workbench.rewards.loading import load_reward
from workbench.rewards.networks.loading import RewardModel
from workbench.rewards.scores import Attempt, Score, Scorer
from workbench.runs import consent
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr
from workbench.training.devices import choose_device


def score_with_run(run: Run, attempts: Sequence[Attempt], run_functions: bool = False) -> list[Score]:
    """Score with a reward-model run, or with the reward that a PPO or GRPO run trained on.

    A reward that runs any Python code, a model's own included, is refused without `run_functions`.
    """
    if run_functions:
        consent.allow_once(run)
    saved = tuple(checkpoint.step for checkpoint in run.checkpoints().all())
    return _reward_of(run.path, run_functions, saved)(attempts)


@lru_cache(maxsize=1)
def _reward_of(folder: Path, run_functions: bool, saved_steps: tuple[int, ...]) -> Scorer:
    """The last one stays loaded until its run saves again."""
    run, store, device = Run(folder), RunStore(folder.parent), choose_device("auto").torch
    record = run.record()
    if record.capabilities.trains_reward_model:
        return RewardModel(str(folder), store, device, run_functions)
    if not record.capabilities.samples_responses:
        raise InputError(
            "Run {id} has no reward for text. Pick a reward model, or a PPO or GRPO run.", id=run.id
        )
    parts = cast(LanguageTask, run.experiment().task).reward
    names = [part.function for part in parts if part.runs_function]
    names += [tr("the responses, in the sandbox")] * any(part.runs_programs for part in parts)
    if (judges := [part.judge_access for part in parts if part.judge_access]) and not run_functions:
        raise InputError(
            "This run's reward makes {requests}. Allow it if you trust it.", requests=joined("; ", judges)
        )
    if names and not run_functions:
        raise InputError(
            "This run's reward runs Python code: {names}. Allow it if you trust it.", names=", ".join(names)
        )
    return load_reward(parts, store, device, trust_remote_code=run_functions)
