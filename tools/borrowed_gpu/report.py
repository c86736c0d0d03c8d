"""The report, as one Markdown file."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools.borrowed_gpu.steps import Step

_NOT_RUN = Step("", None, 0, "", "")
_LONGEST_OUTPUT = 60_000


@dataclass
class Findings:
    device: str
    versions: dict[str, str]
    doctor: Step = _NOT_RUN
    benchmarks: list[Step] = field(default_factory=list)
    tests: Step = _NOT_RUN
    presets: list[Step] = field(default_factory=list)


def write_report(file: Path, findings: Findings, seconds: float) -> bool:
    """Returns whether everything passed. A preset passes if it trained until its end or its time limit."""
    others = [findings.doctor, *findings.benchmarks, findings.tests]
    untrained = [step for step in findings.presets if not _has_trained(step)]
    failed = [step.name for step in others if step.status != 0] + [step.name for step in untrained]
    versions = ", ".join(f"{name} {version}" for name, version in findings.versions.items())
    parts = [
        f"# RL Workbench on {findings.device}",
        f"{time.strftime('%Y-%m-%d %H:%M')}, in {seconds / 60:.1f} minutes, with {versions}.",
        f"**Failed or out of time: {', '.join(failed)}.**" if failed else "Nothing failed.",
        "## Doctor",
        _table(
            ("Check", "Result", "Detail"),
            [(c["check"], "ok" if c["passed"] else "FAILED", c["detail"]) for c in _json(findings.doctor)],
        )
        if _json(findings.doctor)
        else _output(findings.doctor),
        *(f"## {step.name}\n\n{_output(step)}" for step in others[1:]),
        "## Presets",
        "They shared the device, so their speeds are lower than they would be alone.",
        _table(("Preset", "Status", "Steps", "Seconds", "Evaluation"), list(map(_row, findings.presets))),
        *(f"### {step.name}\n\n{_output(step)}" for step in untrained),
    ]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n\n".join(parts) + "\n", "utf-8")
    return not failed


def _json(step: Step) -> list[dict[str, Any]]:
    try:
        return json.loads(step.output)
    except ValueError:
        return []


def _has_trained(step: Step) -> bool:
    runs = _json(step)
    is_sound = step.status in (0, None) and all(run["status"] in ("finished", "stopped") for run in runs)
    return is_sound and any(run["steps"] for run in runs)


def _row(step: Step) -> tuple[str, ...]:
    """Of a preset with stages, the last one that trained."""
    runs = _json(step)
    if not (trained := [run for run in runs if run["steps"]]):
        return step.name, "no time" if step.status is None else "FAILED", "", "", ""
    run = trained[-1]
    status = (
        "FAILED"
        if not _has_trained(step)
        else "finished"
        if step.status == 0
        else "stopped at its time limit"
    )
    stage = f", in stage {len(trained)} of {len(runs)}" if len(trained) < len(runs) else ""
    shown = ("eval/return", "eval/reward", "eval/accuracy", "eval/loss")
    scores = [f"{name} {value:.4g}" for name in shown if (value := run["summary"].get(name)) is not None]
    return step.name, status + stage, f"{run['steps']:,}", f"{run['seconds']:.0f}", ", ".join(scores)


def _table(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = (headings, ("---",) * len(headings), *rows)
    return "\n".join(
        f"| {' | '.join(' '.join(cell.split()).replace('|', '/') for cell in line)} |" for line in lines
    )


def _output(step: Step) -> str:
    ending = "It ran out of time" if step.status is None else f"It ended with status {step.status}"
    text = step.output if step.status == 0 else f"{step.output}\n{step.errors}".strip()
    return f"{ending} after {step.seconds:.0f} s.\n\n````\n{text[-_LONGEST_OUTPUT:]}\n````"
