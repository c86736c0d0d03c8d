"""The part of an export's README that says how it was made: its data, scores and settings.

People publish it, so it holds no secret or server's address, and a file's name without its folder.
"""

import json
import re
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

import tomlkit

from workbench import __version__
from workbench.analysis.accuracy import accuracy_context
from workbench.experiment.secrets import without_secrets
from workbench.experiment.settings import Document
from workbench.runs.checkpoints.dataset_scores import dataset_scores
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.run import Run
from workbench.runs.store import RunStore

_ADDRESSES = ("host", "url")
_PROSE = ("system_prompt", "rubric")  # One may begin with a slash, as in "/no_think".
_PART_OF_AN_INTERVAL = re.compile(r"_(low|high|count)(/|$)")


def model_card(run: Run, checkpoint: Checkpoint) -> str:
    sections = {
        "Training": _training(run, checkpoint),
        "Scores": _scores(run, checkpoint) + _dataset_scores(checkpoint),
        "Settings": _fenced(tomlkit.dumps(_public_settings(run)), "toml"),
    }
    return "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items())


def as_markdown(text: str) -> str:
    """One line that shows as it was typed."""
    return re.sub(r"([\\`*_\[\]<>|&#!])", r"\\\1", " ".join(text.split()))


def _training(run: Run, checkpoint: Checkpoint) -> str:
    rows = [_stage(each, each.record().step) for each in _earlier_stages(run)] + [
        _stage(run, checkpoint.step)
    ]
    table = _table(("run", "algorithm", "from", "data or environment", "steps"), rows)
    return f"{table}\n\nIt was exported by RL Workbench {__version__}."


def _earlier_stages(run: Run) -> list[Run]:
    """The runs that it builds on and that are still there, oldest first."""
    store, found = RunStore(run.path.parent), [run]
    for later in found:
        parents = (store.lookup(name) for name in later.record().parents.values())
        found += [parent for parent in parents if parent and parent not in found]
    return sorted(found[1:], key=lambda each: each.record().created)


def _stage(run: Run, step: int) -> tuple[str, ...]:
    record, task = run.record(), _public_settings(run).get("task", {})
    data = task.get("dataset") or task.get("env") or task.get("game") or ""
    if fingerprint := record.inputs.get("task.dataset"):
        data += f" (hash {fingerprint.rpartition(':')[2][:12]})"
    return run.id, record.algorithm, task.get("model", ""), data, f"{step:,}"


def _scores(run: Run, checkpoint: Checkpoint) -> str:
    rows = [
        (label_of(name), f"{value:.4g}", accuracy_context(checkpoint.scores, name))
        for name, value in checkpoint.scores.items()
        if not _PART_OF_AN_INTERVAL.search(name)
    ]
    if not rows:
        return "This checkpoint was not evaluated during training."
    note = f"These are from the run's own evaluation at step {checkpoint.step:,}."
    if checkpoint.step < run.record().step:
        note += " If the checkpoint was chosen by one of them, that score is optimistic."
    return f"{note}\n\n{_table(('metric', 'value', ''), rows)}"


def _dataset_scores(checkpoint: Checkpoint) -> str:
    rows = [
        (
            _public(each.dataset),
            _public(each.reward),
            f"{each.score:.4g}",
            "{:.4g} to {:.4g}".format(*each.interval) if each.interval else "",
            *(f"{count:,}" for count in (each.rows, each.trained_rows, each.cut_off_rows)),
            _conditions(each.conditions),
        )
        for each in dataset_scores(checkpoint.path)
    ]
    headings = (
        "dataset",
        "reward",
        "score",
        "95% interval",
        "rows",
        "seen in training",
        "cut off",
        "conditions",
    )
    note = (
        "It was later evaluated on these datasets. Unless the conditions say otherwise, it gave one response "
        "to each row, at temperature 0, and was prompted as in training."
    )
    return f"\n\n{note}\n\n{_table(headings, rows)}" if rows else ""


def _conditions(settings: Document) -> str:
    public = _public(without_secrets(settings))
    return ", ".join(f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in public.items())


def _public_settings(run: Run) -> Document:
    return dict(_public(without_secrets(run.document())))


def _public(value: Any) -> Any:
    if isinstance(value, dict):
        kept = {name: part for name, part in value.items() if name not in _ADDRESSES}
        return {name: part if name in _PROSE else _public(part) for name, part in kept.items()}
    if isinstance(value, list):
        return [_public(part) for part in value]
    if isinstance(value, str) and "\n" not in value:
        paths = (PurePosixPath(value), PureWindowsPath(value))
        return next((path.name for path in paths if path.is_absolute() and len(path.parts) > 2), value)
    return value


def _table(headings: tuple[str, ...], rows: list[Any]) -> str:
    lines = [headings, ("---",) * len(headings), *([as_markdown(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fenced(text: str, language: str) -> str:
    """The fence is longer than any run of backticks inside, as a prompt may have."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}{fence}"
