"""The settings that were added after a release, each with the value that earlier runs were trained with.

A run stores every setting, defaults included, so a changed default cannot alter it. A setting that was added
later is missing from it, and would take today's default. Where that trains differently, add a line to
`ADDED`. Such a setting must never be None in a new run, because None is stored by leaving the key out.
"""

from dataclasses import dataclass
from typing import Any

from workbench.experiment.documents import value_at, with_values
from workbench.experiment.settings import Document


@dataclass(frozen=True)
class Added:
    key: str
    """Dotted. A `*` stands for each item of a list, as in `task.reward.*.match`."""
    earlier_value: Any
    kind: str
    """The kind of task that has the setting."""
    algorithms: tuple[str, ...] = ()
    """The algorithms that have the setting, if not all of that kind do."""


_POLICIES = ("reinforce", "a2c", "trpo", "ppo", "bc", "gail")
ADDED: tuple[Added, ...] = (
    Added("algorithm.network", "mlp", "control", ("dqn", *_POLICIES)),
    Added("algorithm.action_masks", False, "control", ("q-learning", "dqn", *_POLICIES)),
    Added("algorithm.scale_actions", False, "control", _POLICIES),
    Added("task.find_labels", False, "language", ("sft", "ppo", "grpo")),
    Added("algorithm.verify_cut_off", True, "language", ("ppo", "grpo")),
)


def migrated(stored: Document) -> Document:
    """A stored run's experiment, with the earlier value of each added setting that it lacks."""
    kind, algorithm = value_at(stored, "task.kind"), value_at(stored, "algorithm.name")
    missing = {
        key: added.earlier_value
        for added in ADDED
        if added.kind == kind and (not added.algorithms or algorithm in added.algorithms)
        for key in _keys(stored, added.key)
        if value_at(stored, key) is None
    }
    return with_values(stored, missing)


def _keys(stored: Document, pattern: str) -> list[str]:
    """The keys that the pattern stands for. An optional table that the run lacks has none."""
    head, star, tail = pattern.partition(".*.")
    items = value_at(stored, head) if star else None
    keys = [f"{head}.{index}.{tail}" for index in range(len(items))] if isinstance(items, list) else [pattern]
    return [key for key in keys if isinstance(value_at(stored, key.rpartition(".")[0]), dict)]
