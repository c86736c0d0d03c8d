"""A reward as a command names it: a kind, a function, a model or an experiment file, and `--set`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast, get_args

from workbench.experiment.files.paths import anchor_paths
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.language.experiment import LanguageTask
from workbench.experiment.language.rewards import RewardKind, RewardPart, read_shorthand
from workbench.experiment.secrets import refuse_tokens
from workbench.experiment.validation import validate
from workbench.system.errors import InputError, Problem, suggest
from workbench.system.plugins import installed

NAMES = (
    "numeric, math, choice, qa, agent, code, by-source, llm-judge, keywords, length, an installed reward, "
    "file.py:function, a reward-model run, a classifier, or an experiment's TOML file"
)
_OF_THE_PART = re.compile(r"^(task\.)?reward\.(0\.)?")


def read_reward(name: str, changes: Mapping[str, Any]) -> tuple[RewardPart, ...]:
    """`changes` are settings of the reward's one part, or for an experiment file its dotted keys."""
    if name.endswith(".toml"):
        task = read_experiment(locate_experiment(name), changes).experiment.task
        if not isinstance(task, LanguageTask):
            raise InputError(f"{name} is a control experiment, which has no reward for text.")
        if not task.reward:
            raise InputError(f"{name} sets no reward. Give a kind, or a run's experiment.toml.")
        return task.reward
    known = ("gsm8k", *get_args(RewardKind), *installed("rewards"))
    part = read_shorthand(name.lower() if name.lower() in known else name)
    if part.get("kind") not in known:
        raise InputError(f"There is no reward '{name}'. {suggest(name, known)}")
    part |= {_OF_THE_PART.sub("", key): value for key, value in changes.items()}
    refuse_tokens(part)
    experiment = validate({"task": {"kind": "language", "reward": part}, "algorithm": {"name": "ppo"}})
    return cast(LanguageTask, anchor_paths(experiment, [Path.cwd()]).task).reward


@contextmanager
def short_keys() -> Iterator[None]:
    """Errors name a setting as `--set` does, where there is no experiment around it."""
    try:
        yield
    except InputError as error:
        names = [problem.setting.rpartition(".")[2] for problem in error.problems]
        raise InputError.of(
            Problem(problem.message, name if name.isidentifier() else "")
            for problem, name in zip(error.problems, names, strict=True)
        ) from None
