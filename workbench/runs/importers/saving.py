"""Keeping what was read as a run: a new one, or the one that an earlier import of the same log made."""

import hashlib
import math
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from workbench.runs.importers.earlier import continues, growth_since, results_of
from workbench.runs.importers.finding import Training
from workbench.runs.importers.log import Log, printable
from workbench.runs.importers.names import score_of
from workbench.runs.metrics.log import Curve, MetricWriter
from workbench.runs.record import Record
from workbench.runs.run import Run
from workbench.runs.store import RunStore, new_run_id
from workbench.system.atomic import sync
from workbench.system.errors import InputError
from workbench.system.translation import tr

Change = Literal["new", "updated", "unchanged", "linked"]

# seed3 or seed=3 with any time after it, and CleanRL's environment__experiment__seed__time.
_SEED = re.compile(
    r"[-_ ,]{0,3}(?<![a-z])seed[-_= ]?(\d{1,18})"
    r"(?:[-_ ]\(?(?:\d{8}|\d{4}-\d\d-\d\d)[-_:\da-fT]*\)?(?![a-z]))?"
    r"|__(\d{1,18})__\d{10}$",
    re.IGNORECASE | re.ASCII,
)
# What else differs between seeds: Spinning Up's time and _s3, and the number and time of Ray Tune's trial.
_OF_ONE_SEED = re.compile(
    r"(?<![^/])\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d-(?=[^/]*_s\d+$)|_s\d+$"
    r"|(?<=_[\da-f]{5})_\d{5}_\d+(?=_)|_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d$"
)
_READER = {"reader": "2"}
"""Among a run's inputs. A run without it was imported by the first release, which misread some logs."""
_GENERIC_NAMES = ("metrics", "progress", "log", "logs", "results", "history", "scalars", "training")
_METRICS_IN_A_LINE = 500


@dataclass(frozen=True)
class Imported:
    run: Run
    record: Record
    change: Change
    notes: tuple[str, ...] = ()


class ImportIndex:
    """A store's runs during one import. With a `group`, all that is saved becomes seeds of that name."""

    def __init__(self, store: RunStore, root: Path, group: str = "") -> None:
        self._store, self._group = store, printable(group).strip()[:200]
        self._root, self._base = root, root.parent
        self._records = {entry.run: entry.record for entry in store.listing().entries}
        self._colours = {record.group: record.colour for record in self._records.values()}
        self._by_digest: dict[str, Run] = {}
        self._by_home: dict[str, list[Run]] = defaultdict(list)
        self._first_release: list[Run] = []
        for run, record in self._records.items():
            if record.imported_from and run.path.parent == store.folder:
                self._by_digest[record.inputs.get("log", "")] = run
                self._by_home[record.imported_from].append(run)
                if "reader" not in record.inputs:
                    self._first_release.append(run)

    def save(self, training: Training, log: Log) -> Imported:
        place = printable(str(training.home))
        name, family, seed = self._identity(training.home, log)
        digest = _digest(log.curves, f"{log.part} {seed}")
        if run := self._by_digest.get(digest):
            record = self._claim(run)
            changes = {"notices": log.notes, "task": log.task or record.task}
            return self._keep(run, log.notes, changes if record.imported_from == place else {})
        run, holds_more = self._misread(training, log, seed) or self._earlier(place, log, seed)
        if run and holds_more:
            return self._keep(
                run, [*log.notes, tr("An earlier import of it holds more points, and was kept.")], {}
            )
        step = int(max(curve.steps[-1] for curve in log.curves.values()))
        contents = {
            "kind": log.kind,
            "algorithm": log.algorithm,
            "task": log.task,
            "score": score_of(log.curves),
            "inputs": {"log": digest} | _READER,
            "step": step,
            "total_steps": max(1, step),
            "seconds": log.seconds,
            "summary": {name: _last(curve) for name, curve in log.curves.items()},
            "notices": log.notes,
        }
        if run:
            change: Change = "updated"
            before = self._records[run]
            record = self._records.pop(run).model_copy(update=contents)
            if has_moved := Path(place) in Path(before.imported_from).parents:
                record = record.model_copy(update={"imported_from": place})
            is_misnamed = has_moved or _held_several(before, log) or (seed or 0) != before.seed
            is_grouped_by_user = before.group == _group_id(before.name)
            if "reader" not in before.inputs and is_misnamed and not is_grouped_by_user:
                record = self._identified(run, record, name, family, seed)
        else:
            change, run = "new", Run(self._store.folder / new_run_id())
            origin = {"status": "finished", "created": time.time(), "imported_from": place, "name": name}
            record = self._identified(
                run, Record.model_validate(contents | origin | {"seed": 0}), name, family, seed
            )
        record = self._regrouped(record)
        _write(run, record, log.curves)
        self._records[run], self._by_digest[digest] = record, run
        return Imported(run, record, change, tuple(log.notes))

    def _identified(self, run: Run, record: Record, name: str, family: str, seed: int | None) -> Record:
        group = run.id if seed is None else self._group_lacking(seed, family)
        return self._in_group(record.model_copy(update={"name": name, "seed": seed or 0}), group)

    def _claim(self, run: Run) -> Record:
        """No other part of the log may be taken for this run."""
        record = self._records[run]
        for runs in (self._by_home[record.imported_from], self._first_release):
            if run in runs:
                runs.remove(run)
        return record

    def _keep(self, run: Run, notes: list[str], changes: Mapping[str, object]) -> Imported:
        before = self._records[run]
        record = self._records[run] = self._regrouped(before.model_copy(update=changes))
        if record != before:
            run.write_record(record)
        return Imported(run, record, "unchanged" if record.group == before.group else "updated", tuple(notes))

    def _identity(self, home: Path, log: Log) -> tuple[str, str, int | None]:
        """Its name, what it shares with its other seeds, and its seed where the path or the table says."""
        named = home
        if home.suffix == ".wandb" and log.part:
            named = home.parent.parent  # The folder of all W&B's runs, each of which has a name.
        elif home.is_file():
            named = home.parent if home.stem.lower() in _GENERIC_NAMES else home.with_suffix("")
        shown = named.relative_to(self._base).as_posix() if self._base in named.parents else named.name
        seed, part, family = log.seed, log.part, str(named)
        if seed is None and (found := _SEED.findall(part)):
            seed, part = int("".join(found[-1])), _SEED.sub("", part).strip("-_ ")
        if seed is None and (found := _SEED.findall(Path(*named.parts[-3:]).as_posix())):
            seed = int("".join(found[-1]))
        if log.seed is not None and home.is_dir():
            shown, family = _OF_ONE_SEED.sub("", shown), _OF_ONE_SEED.sub("", named.as_posix())
        part = f"{part} #{log.attempt}".strip() if log.attempt > 1 else part
        name = re.sub("/+", "/", _SEED.sub("", shown)).strip("/-_ ") or named.parent.name
        name = " · ".join(filter(None, [printable(name)[-200:], part]))
        return name or "Imported", f"{_SEED.sub('', family)} {part}", seed

    def _earlier(self, place: str, log: Log, seed: int | None) -> tuple[Run | None, bool]:
        """A new training that overwrote the log is no continuation of the run that came from there."""
        for run in self._by_home[place]:
            if seed in (None, self._records[run].seed) and (stored := _stored(run)):
                old, new = list(stored.values()), list(log.curves.values())
                holds_more = _count(stored) > _count(log.curves)
                if continues(old, new) if holds_more else continues([*new, *log.lasts], old):
                    self._claim(run)
                    return run, holds_more
        return None, False

    def _misread(self, training: Training, log: Log, seed: int | None) -> tuple[Run, bool] | None:
        """The run that the first release made of this log or of a copy, and whether it holds more."""
        if not self._first_release:
            return None
        home, files = training.home, [file for own in training.files.values() for file in own]
        places = [
            printable(str(each)) for each in (home, *files, *(file.parent for file in files if home.is_dir()))
        ]
        ends = {float(values[-1]) for values in results_of(log) if len(values)}
        candidates = [
            (record.imported_from != places[0], record.seed != seed, run)
            for run in self._first_release
            if (record := self._records[run]).imported_from in places
            or (Path(record.imported_from).name == home.name and not ends.isdisjoint(record.summary.values()))
        ]
        # One file of a folder gives less than the whole folder gave.
        is_a_part = home in self._root.parents and len(list(home.iterdir())) > 1
        for *_, run in sorted(candidates, key=lambda candidate: candidate[:2]):
            if (growth := growth_since(stored := _stored(run), log)) is not None:
                is_longer = growth < 0 and not _held_several(self._claim(run), log)
                return run, is_longer or (is_a_part and _count(stored) > _count(log.curves))
        return None

    def _group_lacking(self, seed: int, family: str) -> str:
        """A seed that comes twice is from another experiment of the same name."""
        taken = {record.group for record in self._records.values() if record.seed == seed}
        return next(group for each in count() if (group := _group_id(f"{family} {each}")) not in taken)

    def _regrouped(self, record: Record) -> Record:
        if not self._group or record.group == (group := _group_id(self._group)):
            return record
        taken = {other.seed for other in self._records.values() if other.group == group}
        seed = record.seed if record.seed not in taken else min(set(range(len(taken) + 1)) - taken)
        return self._in_group(record.model_copy(update={"name": self._group, "seed": seed}), group)

    def _in_group(self, record: Record, group: str) -> Record:
        if group not in self._colours:
            self._colours[group] = max(self._colours.values(), default=-1) + 1
        return record.model_copy(update={"group": group, "colour": self._colours[group]})


def _group_id(shared: str) -> str:
    return f"imported-{hashlib.sha256(printable(shared).encode()).hexdigest()[:12]}"


def _digest(curves: Mapping[str, Curve], label: str) -> str:
    digest = hashlib.sha256(label.encode())
    for name, curve in sorted(curves.items()):
        digest.update(name.encode())
        for numbers in (curve.steps, curve.values, curve.seconds):
            digest.update(numbers.tobytes())
    return f"sha256:{digest.hexdigest()}"


def _count(curves: Mapping[str, Curve]) -> int:
    return sum(len(curve.steps) for curve in curves.values())


def _last(curve: Curve) -> float | None:
    return float(curve.values[-1]) if math.isfinite(curve.values[-1]) else None


def _held_several(record: Record, log: Log) -> bool:
    """Whether the first release took this log and others in its file for one run."""
    return log.attempt > 1 or not record.name.endswith(log.part)


def _stored(run: Run) -> dict[str, Curve]:
    try:
        return run.curves()
    except InputError:
        return {}


def _write(run: Run, record: Record, curves: Mapping[str, Curve]) -> None:
    """The record comes last, so a half-made folder is no run, and a half-made update is done again."""
    is_new, draft = not run.path.exists(), run.path / ".metrics.draft"
    try:
        run.path.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with closing(MetricWriter(draft)) as writer:
            _write_points(writer, curves)
            writer.sync()
        draft.replace(run.metrics_file)
        sync(run.path)
        run.log(" ".join([f"Imported from {record.imported_from}.", *record.notices]))
        run.write_record(record)
    except BaseException:
        if is_new:
            shutil.rmtree(run.path, ignore_errors=True)
        raise


def _write_points(writer: MetricWriter, curves: Mapping[str, Curve]) -> None:
    """Curves with the same steps share their lines."""
    alike = defaultdict(list)
    for name, curve in curves.items():
        alike[hashlib.sha256(curve.steps.tobytes()).digest()].append(name)
    for together in alike.values():
        for first in range(0, len(together), _METRICS_IN_A_LINE):
            names = together[first : first + _METRICS_IN_A_LINE]
            clock = curves[names[0]]
            columns = [clock.steps, clock.seconds, *(curves[name].values for name in names)]
            for step, seconds, *values in zip(*(column.data for column in columns), strict=True):
                writer.append(step, seconds, dict(zip(names, values, strict=True)))
