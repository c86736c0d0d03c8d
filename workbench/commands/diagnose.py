"""Say what went wrong in a run, with the evidence and what to change."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from workbench.analysis.diagnosis.diagnoser import diagnose, last_good_checkpoint
from workbench.analysis.diagnosis.finding import Finding
from workbench.analysis.wording import number
from workbench.commands.terminal.consent import add_trust, with_consent
from workbench.commands.terminal.following import follow_job
from workbench.commands.terminal.options import add_json, add_run, aligned, named_run, print_json, say
from workbench.jobs.curing import Treatment, prepare_cures, results_of
from workbench.jobs.resuming import other_seeds
from workbench.jobs.supervisor import Job
from workbench.runs.metrics.completeness import cut_short
from workbench.runs.run import Run

EXAMPLES = "workbench diagnose RUN\nworkbench diagnose RUN --json\nworkbench diagnose RUN --try --all-seeds"


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument(
        "--try",
        dest="cure",
        nargs="?",
        const="",
        metavar="RULE",
        help="train each cure of the first fault, or of this rule's, from before the fault",
    )
    parser.add_argument("--all-seeds", action="store_true", help="with --try, also its other seeds")
    add_trust(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    run = named_run(arguments)
    if warning := cut_short(run.id, run.stored_record(), run.curves()):
        say(f"warning: {warning}")
    if arguments.cure is not None:
        return _try_cures([run, *(other_seeds([run]) if arguments.all_seeds else ())], arguments)
    checkpoints = [checkpoint.step for checkpoint in run.checkpoints().all()]
    findings = diagnose(run)
    rows = [_describe(finding, checkpoints) for finding in findings]
    if arguments.json:
        print_json(rows)
    elif rows:
        layout = "{severity} at step {step:,} ({rule})\n  {message}\n  {advice}"
        print("\n\n".join(map(layout.format_map, rows)))
        if any(finding.cure.changes for finding in findings):
            say(f"\n`workbench diagnose {run.id} --try` trains each cure from before the fault.")
    else:
        say("No known fault shows in this run's curves.")
    return 0


def _try_cures(seeds: Sequence[Run], arguments: Namespace) -> int:
    treatment = with_consent(
        lambda trusted: prepare_cures(seeds, arguments.cure, trust_code=trusted), arguments.trust_code
    )
    say(f"{treatment.finding.title}.")
    for place, attempt in enumerate(treatment.attempts, 1):
        say(f"Cure {place}, from step {attempt.step:,}: {attempt.cure.advice}")
        say(f"  {_as_options(attempt.cure.changes)}")
    return follow_job(
        lambda: Job.enqueue(treatment.runs), arguments.json, lambda: _report(treatment, arguments.json)
    )


def _report(treatment: Treatment, as_json: bool) -> None:
    results = results_of(treatment)
    if as_json:
        print_json(list(map(asdict, results)))
        return
    rows = [["", "from step", "status", treatment.originals[0].record().score, "faults"]]
    for place, each in enumerate(results):
        head = [f"cure {place}", f"{each.from_step:,}"] if place else ["original", ""]
        rows.append([*head, each.status, number(each.score), ", ".join(each.faults) or "none"])
    print(*aligned(rows), sep="\n")
    ids = " ".join(id for each in results for id in each.runs)
    say(f"To draw them: workbench compare {ids} --export cures.html")


def _as_options(changes: Mapping[str, Any]) -> str:
    written = {key: value if isinstance(value, str) else json.dumps(value) for key, value in changes.items()}
    return " ".join(f"--set {key}={value}" for key, value in written.items())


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
    if finding.cure.changes:
        advice.append(f"Try {_as_options(finding.cure.changes)}")
    return {
        "rule": finding.rule,
        "step": finding.step,
        "severity": finding.severity,
        "message": " ".join(message),
        "advice": " ".join(advice),
    }
