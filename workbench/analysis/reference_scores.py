"""The scores to hold a run against: a random policy's, and the one that solves its task."""

import tomllib
from functools import cache

from workbench.experiment.control.wrappers import return_changing
from workbench.experiment.documents import value_at
from workbench.experiment.settings import Document
from workbench.runs.record import Record, ReferenceScores
from workbench.system.locations import RESOURCES

TABLE = RESOURCES / "reference_scores.toml"


@cache
def _table() -> dict[str, ReferenceScores]:
    rows = tomllib.loads(TABLE.read_text(encoding="utf-8"))
    return {env: ReferenceScores(**row) for env, row in rows.items()}


def known_scores(env: str) -> ReferenceScores:
    """Of an environment as it is registered. They are stored, as the window does not import Gymnasium."""
    return _table().get(env, ReferenceScores())


def scores_of(record: Record, document: Document) -> ReferenceScores:
    """What the run measured. An older or imported one has the stored scores, if they hold for its task."""
    if record.reference:
        return record.reference
    if record.imported_from:
        return known_scores(record.task)
    return stored_scores(document)


def stored_scores(document: Document) -> ReferenceScores:
    """As far as they hold for an experiment's task."""
    if changes_returns(document):
        return ReferenceScores()
    known = known_scores(str(value_at(document, "task.env")))
    # A wrapper that repeats or rescales actions makes another random policy.
    return ReferenceScores(solved=known.solved) if value_at(document, "task.wrappers") else known


def changes_returns(document: Document) -> bool:
    """Whether its returns may be on another scale than those of the environment as it is registered."""
    conditions = (value_at(document, key) for key in ("task.env_args", "task.max_episode_steps"))
    return any(conditions) or bool(return_changing(document))
