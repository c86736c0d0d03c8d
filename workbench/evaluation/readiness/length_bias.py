"""Whether length alone tells the better response from the worse, and rows in which it does not."""

import hashlib
from collections.abc import Sequence
from statistics import median
from typing import Any

import numpy as np
import orjson

from workbench.analysis.diagnosis.finding import Cure
from workbench.data.layouts.conversion import trl_columns
from workbench.data.rows import FeedbackRow, PreferenceRow, Row
from workbench.evaluation.readiness.report import Finding, Report, share
from workbench.language.feedback import share_above
from workbench.language.preferences import accuracy, length_gaps
from workbench.language.trainers.offline import OfflineTrainer
from workbench.system.atomic import replace_file
from workbench.system.errors import writing
from workbench.system.locations import data_folder
from workbench.system.translation import tr

_MOST_BY_LENGTH = 0.7
_FEWEST_ROWS = 20
_LENGTH_BINS = 10


def examine_length_bias(trainer: OfflineTrainer[Any], report: Report) -> None:
    rows = [example.row for example in trainer.examples]
    pairs = [row for row in rows if isinstance(row, PreferenceRow)]
    labelled = [row for row in rows if isinstance(row, FeedbackRow)]
    if pairs:
        longer_wins, balanced = accuracy(length_gaps(pairs)), _balanced_pairs(pairs)
    elif len({row.good for row in labelled}) == 2:
        good, bad = (
            [len(row.completion) for row in labelled if row.good == label] for label in (True, False)
        )
        longer_wins, balanced = share_above(good, bad), _balanced_labels(labelled)
    else:
        return
    by_length = max(longer_wins, 1 - longer_wins)
    report.figures.append(share("length_baseline", by_length, tr("Right by length alone")))
    if by_length <= _MOST_BY_LENGTH or len(rows) < _FEWEST_ROWS:
        return
    evidence = (
        tr("The longer response is the better one {share:.0%} of the time.", share=by_length)
        if longer_wins > 0.5
        else tr("The shorter response is the better one {share:.0%} of the time.", share=by_length)
    )
    cure = _train_on(balanced, trainer) or Cure(
        tr("Add rows whose better and worse responses are equally long.")
    )
    title = tr("The model can score well by learning only length")
    report.findings.append(Finding("length-bias", "warning", title, evidence, cure, "task.dataset"))


def _balanced_pairs(pairs: Sequence[PreferenceRow]) -> list[Row]:
    """As many whose chosen response is the longer as the shorter, and those with the smallest gaps."""
    gaps = sorted(zip(length_gaps(pairs), pairs, strict=True), key=lambda each: abs(each[0]))
    shorter, equal, longer = ([pair for gap, pair in gaps if np.sign(gap) == sign] for sign in (-1, 0, 1))
    count = min(len(shorter), len(longer))
    return sorted([*shorter[:count], *equal, *longer[:count]], key=lambda row: row.number)


def _balanced_labels(rows: Sequence[FeedbackRow]) -> list[Row]:
    """As many good responses as bad ones in each range of lengths."""
    lengths, kept = [len(row.completion) for row in rows], list[Row]()
    edges = np.quantile(lengths, np.linspace(0, 1, _LENGTH_BINS + 1)[1:-1])
    bins = np.searchsorted(edges, lengths)
    for place in range(_LENGTH_BINS):
        alike = [row for row, own in zip(rows, bins, strict=True) if own == place]
        middle = median(len(row.completion) for row in alike) if alike else 0
        alike.sort(key=lambda row: abs(len(row.completion) - middle))
        for both in zip(
            *([row for row in alike if row.good == label] for label in (True, False)), strict=False
        ):
            kept += both
    return sorted(kept, key=lambda row: row.number)


def _train_on(rows: Sequence[Row], trainer: OfflineTrainer[Any]) -> Cure | None:
    """They are written into a file of their own. It has none of the rows that are held out now."""
    task = trainer.experiment.task
    if len(rows) < _FEWEST_ROWS or (task.held_out and (task.columns or task.encoding)):
        return None  # The held-out dataset would no longer be read as it is now.
    content = b"".join(orjson.dumps(trl_columns(row), option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    file = data_folder() / "datasets" / f"balanced-by-length-{hashlib.sha256(content).hexdigest()[:8]}.jsonl"
    with writing(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        replace_file(file, content)
    advice = tr(
        "Unless length is what you want, train on the {count:,} rows in which it tells nothing.",
        count=len(rows),
    )
    as_written = {"task.columns": {}, "task.encoding": ""} if task.columns or task.encoding else {}
    return Cure(advice, {"task.dataset": str(file)} | as_written)
