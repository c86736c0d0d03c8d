"""Say what went wrong in a run, with the evidence and what to change."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from workbench.analysis.diagnosis.diagnoser import diagnose, last_good_checkpoint
from workbench.analysis.diagnosis.finding import Finding
from workbench.commands.terminal.options import add_json, add_run, named_run, print_json, say
from workbench.runs.metrics.completeness import cut_short

EXAMPLES = "workbench diagnose RUN\nworkbench diagnose RUN --json"


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    run = named_run(arguments)
    if warning := cut_short(run.id, run.stored_record(), run.curves()):
        say(f"warning: {warning}")
    checkpoints = [checkpoint.step for checkpoint in run.checkpoints().all()]
    rows = [_describe(finding, checkpoints) for finding in diagnose(run)]
    if arguments.json:
        print_json(rows)
    elif rows:
        layout = "{severity} at step {step:,} ({rule})\n  {message}\n  {advice}"
        print("\n\n".join(map(layout.format_map, rows)))
    else:
        say("No known fault shows in this run's curves.")
    return 0


def _describe(finding: Finding, checkpoints: Sequence[int]) -> dict[str, object]:

    message = [f"{finding.title}.", finding.evidence, finding.cause]
    if finding.step_range.end is not None:
        message.append(f"It had recovered by step {finding.step_range.end:,}.")
    advice = [finding.cure.advice]
    if (good := last_good_checkpoint(finding.good_until, checkpoints)) is not None:
        advice.append(f"The last good checkpoint is at step {good}.")
    elif finding.good_until is not None and checkpoints:
        advice.append(
            f"It was last good at step {finding.good_until}, and has no checkpoint from that early."
        )
    if changes := finding.cure.changes:
        written = {
            key: value if isinstance(value, str) else json.dumps(value) for key, value in changes.items()
        }
        advice.append("Try " + " ".join(f"--set {key}={value}" for key, value in written.items()))
    return {
        "rule": finding.rule,
        "step": finding.step,
        "severity": finding.severity,
        "message": " ".join(message),
        "advice": " ".join(advice),
    }
