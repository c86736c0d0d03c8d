"""Finding the test rows whose prompts a model was trained on, in any stage."""

from collections.abc import Sequence
from contextlib import suppress

from workbench.data.prompt_keys import asked_keys, text_key
from workbench.data.rows import Row, as_chat
from workbench.language.split_planning import plan_of
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError


def model_before(run: Run) -> str:
    """The name of the model that it began from. Empty unless it is a language run."""
    return str(run.document().get("task", {}).get("model", ""))


def lineage(run: Run) -> list[Run]:
    """The run, and each earlier one that its model comes from."""
    found, store = [run], RunStore(run.path.parent)
    with suppress(InputError):  # An earlier run is damaged.
        while (parent := store.lookup(model_before(found[-1]))) and parent not in found:
            parent.document()
            found.append(parent)
    return found


def trained_keys(run: Run) -> frozenset[int]:
    """A stored plan covers the stages before it. Runs of version 0.1 stored none, so each is asked."""
    return frozenset[int]().union(*(plan_of(each).trained for each in lineage(run)))


def row_keys(row: Row) -> Sequence[int]:
    """With its system message and without, since that choice depends on the rest of the training data."""
    return asked_keys([row])[0][0], text_key("\n".join(turn.text for turn in as_chat(row.prompt)))
