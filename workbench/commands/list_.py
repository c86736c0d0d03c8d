"""List the runs, newest first."""

import shutil
import time
from argparse import ArgumentParser, Namespace
from typing import get_args

from workbench.analysis.comparison.labels import group_labels
from workbench.analysis.comparison.score_table import Column
from workbench.analysis.exports.terminal import cells_wide, fitting, one_line, table_text
from workbench.analysis.wording import number
from workbench.commands.terminal.following import run_result
from workbench.commands.terminal.options import add_json, add_runs_dir, positive, print_json, say
from workbench.runs.groups import group_entries, merge_seeds
from workbench.runs.record import Status
from workbench.runs.store import Entry, RunStore

EXAMPLES = """\
workbench list
workbench list cartpole ppo --status finished
workbench compare $(workbench list baseline --ids)"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="WORD",
        help="only runs whose name, task, algorithm, tags or note have each",
    )
    add("--status", choices=get_args(Status), help="only runs with this status")
    add("--last", type=positive, metavar="N", help="only the newest N")
    add("--ids", action="store_true", help="print only their ids, for another command")
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    store = RunStore(arguments.runs_dir)
    listing = store.listing()
    for problem in listing.unreadable:
        say(f"warning: {problem}")
    groups = merge_seeds(group_entries(listing.entries))
    labels = group_labels(groups)
    found = [
        (entry, labels[group.id])
        for group in groups
        for entry in group.entries
        if arguments.status in (None, entry.record.status) and _has(entry, labels[group.id], arguments.words)
    ][: arguments.last]
    if arguments.json:
        print_json([_as_json(entry, label) for entry, label in found])
    elif not found:
        say(
            "No run matches."
            if groups
            else f"There are no runs in {store.folder}. `workbench run` trains one."
        )
    elif arguments.ids:
        print("\n".join(entry.run.id for entry, _ in found))
    else:
        print(_as_text(found, shutil.get_terminal_size().columns))
    return 0


def _has(entry: Entry, label: str, words: list[str]) -> bool:
    record, labels = entry.record, entry.labels
    text = " ".join(
        [entry.run.id, label, record.task, record.algorithm, *labels.tags, labels.note]
    ).casefold()
    return all(word.casefold() in text for word in words)


def _as_json(entry: Entry, label: str) -> dict[str, object]:
    record = entry.record
    about = {"name": entry.name, "label": label, "task": record.task, "algorithm": record.algorithm}
    return run_result(entry.run, record) | about | {"tags": entry.labels.tags, "created": record.created}


def _as_text(found: list[tuple[Entry, str]], width: int) -> str:
    """A line for each run, so that other tools can filter it."""
    records = [entry.record for entry, _ in found]
    ids = Column("Id", [entry.run.id for entry, _ in found])
    facts = [
        Column("Seed", [str(record.seed) for record in records]),
        Column("Status", [record.status for record in records]),
        Column("Score", [number(record.summary.get(record.score)) for record in records]),
    ]
    taken = sum(2 + max(map(cells_wide, [each.title, *each.cells])) for each in (ids, *facts))
    names = Column("Name", [_cropped(one_line(label), max(12, width - taken)) for _, label in found])
    started = [time.strftime("%Y-%m-%d %H:%M", time.localtime(record.created)) for record in records]
    others = [
        Column("Task", [record.task for record in records], is_optional=True),
        Column("Algorithm", [record.algorithm for record in records], is_optional=True),
        Column("Started", started, is_optional=True),
    ]
    return table_text(fitting([ids, names, *facts, *others], width), max(width, taken + 12))


def _cropped(text: str, width: int) -> str:
    """Most of what is kept is its end, where its difference from another stands."""
    kept, cropped = width, text
    while cells_wide(cropped) > width:
        kept -= 1
        cropped = f"{text[: kept // 4]}…{text[kept // 4 - kept :]}"
    return cropped
