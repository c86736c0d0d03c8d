"""Say whether a language experiment will learn, from a few dozen samples of its untrained model."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict

from workbench.commands.terminal.options import (
    add_changes,
    add_json,
    add_runs_dir,
    aligned,
    changes_of,
    or_null,
    positive,
    print_json,
    say,
)
from workbench.evaluation.readiness.report import USUAL_PROMPTS, Finding, Report
from workbench.experiment.base import Experiment
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.recommended.printing import as_toml
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

EXAMPLES = """\
workbench check starter-grpo
workbench check my-experiment.toml --set algorithm.max_new_tokens=512 --prompts 48 --json"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("experiment", metavar="FILE_OR_PRESET", help="a TOML file, or a preset's name")
    add_changes(parser, "change a setting, as a cure says; repeat it for several")
    parser.add_argument(
        "--prompts",
        type=positive,
        default=USUAL_PROMPTS,
        metavar="N",
        help="how many to sample for (%(default)s)",
    )
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    experiment = read_experiment(locate_experiment(arguments.experiment), changes_of(arguments)).experiment
    if experiment.task.kind != "language":
        raise InputError(
            "This checks language models. An environment is checked whenever it starts to train."
        )
    from workbench.evaluation.readiness.check import check_readiness  # It imports torch.

    report = check_readiness(experiment, RunStore(arguments.runs_dir), _Progress(), arguments.prompts)
    if arguments.json:
        print_json(_described(report))
    else:
        print(*_lines(report, experiment), sep="\n")
    return int(any(finding.severity == "error" for finding in report.findings))


class _Progress:
    """Each activity once, and on a terminal each tenth of it."""

    def __init__(self) -> None:
        self._said = ""

    def __call__(self, activity: str, done: float | None) -> None:
        line = f"{activity}: {done // 0.1 / 10:.0%}" if done and sys.stderr.isatty() else activity
        if activity and line != self._said:
            self._said = line
            say(line)


def _described(report: Report) -> dict[str, object]:
    return {
        "verdict": report.verdict(),
        "figures": {each.name: or_null(each.value) for each in report.figures},
        "tricks": {each.name: or_null(each.value) for each in report.tricks},
        "findings": [
            {
                "rule": each.rule,
                "severity": each.severity,
                "message": f"{each.title}. {each.evidence}",
                "advice": each.cure.advice,
                "changes": each.cure.changes,
            }
            for each in report.findings
        ],
        "samples": list(map(asdict, report.samples)),
        "notes": report.notes,
    }


def _lines(report: Report, experiment: Experiment) -> Iterator[str]:
    yield from (*report.notes, "")
    yield from aligned([(each.label, each.text) for each in report.figures])
    if report.tricks:
        yield from ("", "Mean score of", *aligned([(f"  {each.label}", each.text) for each in report.tricks]))
    for finding in report.findings:
        yield from ("", f"{finding.severity}: {finding.title} ({finding.rule})", f"  {finding.evidence}")
        yield f"  {finding.cure.advice}{_as_options(finding, experiment)}"
    yield from ("", report.verdict())


def _as_options(finding: Finding, experiment: Experiment) -> str:
    changes = finding.cure.changes.items()
    options = [f"--set {shlex.quote(f'{key}={as_toml(experiment, key, value)}')}" for key, value in changes]
    return f"\n  Try {' '.join(options)}" if options else ""
