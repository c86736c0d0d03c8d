"""Arguments and output that several subcommands share."""

import json
import math
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench.experiment.documents import parse_assignment
from workbench.runs.run import Run
from workbench.runs.store import RunStore


def add_runs_dir(parser: ArgumentParser) -> None:
    # No default, so that the option also works before the command's name.
    parser.add_argument(
        "--runs-dir",
        type=Path,
        default=SUPPRESS,
        metavar="DIR",
        help="the folder of runs (default: in your data folder)",
    )


def add_experiment(parser: ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "experiment",
        nargs=None if required else "?",
        metavar="FILE_OR_PRESET",
        help="a TOML file, or a preset's name",
    )
    add_changes(parser, "change a setting, such as training.steps=5000; repeat it for several")
    parser.add_argument("--seeds", metavar="SEEDS", help="one run for each seed, such as 0-9 or 1,3,7")


def add_changes(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=help)


def changes_of(arguments: Namespace) -> dict[str, Any]:
    return dict(parse_assignment(text) for text in arguments.set)


def add_run(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder or id")
    add_runs_dir(parser)


def add_runs(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a run's folder or id")
    add_runs_dir(parser)


def add_checkpoint(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoint", default="last", metavar="WHICH", help="last (default), best or a step"
    )


def add_json(parser: ArgumentParser, inherited: bool = False) -> None:
    """`inherited` keeps what was said to the parser above this one."""
    parser.add_argument(
        "--json",
        action="store_true",
        default=SUPPRESS if inherited else False,
        help="print the result as JSON",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number of 1 or more")
    return int(text)


def named_run(arguments: Namespace) -> Run:
    return RunStore(arguments.runs_dir).find(arguments.run)


def named_runs(arguments: Namespace) -> list[Run]:
    return list(dict.fromkeys(map(RunStore(arguments.runs_dir).find, arguments.runs)))


def or_null(value: float) -> float | None:
    """JSON has no NaN, so such a value becomes null."""
    return float(value) if math.isfinite(value) else None


def finite(metrics: Mapping[str, float]) -> dict[str, float | None]:
    return {name: or_null(value) for name, value in metrics.items()}


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2))


def say(message: str) -> None:
    """Messages go to stderr, so that stdout can be piped."""
    print(message, file=sys.stderr)
