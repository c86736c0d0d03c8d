"""How many provoked faults diagnosis finds, how often its cure helps, and how often it cries wolf.

    python -m tests.benchmarks.diagnosis FOLDER [--tuning]

Runs stay in FOLDER, so after a change to a rule only new cures are trained.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict
from contextlib import nullcontext
from pathlib import Path

from tests.benchmarks.diagnosis import control_truth, language_truth
from tests.benchmarks.diagnosis.cases import HEALTHY, JUDGE, REPORTED, SHARED_WITH_TUNING, TUNING
from tests.benchmarks.diagnosis.pairs import write_pairs
from tests.benchmarks.diagnosis.stray_dropout import stray_dropout
from tests.benchmarks.diagnosis.training import trained
from workbench.analysis.diagnosis.diagnoser import Diagnoser
from workbench.runs.metrics.catalogue import look_up

_COLUMNS = ("provoked", "occurred", "found", "unconfirmed", "cure tried", "fault gone", "and score no worse")
_UNJUDGED = "reward-hacking, judge withheld"


def findings_of(run, withheld=()):
    curves = {name: curve for name, curve in run.curves().items() if name not in withheld}
    return Diagnoser(run.stored_record(), run.document()).examine(curves)


def warning_for(rule, run, withheld=()):
    return next(
        (each for each in findings_of(run, withheld) if each.rule == rule and each.severity != "info"), None
    )


def occurred(rule, run):
    verdict = run.path / f"truth-{rule}.json"
    if not verdict.exists():
        truths = control_truth if run.record().kind == "control" else language_truth
        verdict.write_text(json.dumps(bool(truths.TRUTHS[rule](run))))
    return json.loads(verdict.read_text())


def train(folder, case, cure=None, seeds=None):
    changes = {
        key: value.replace("PAIRS", str(folder / "pairs")) if isinstance(value, str) else value
        for key, value in (case.changes | (cure or {})).items()
    }
    with control_truth.watching_ratios(), stray_dropout() if case.has_bug else nullcontext():
        return trained(folder, case.preset, changes, seeds or case.seeds)


def is_no_worse(cured, original, yardstick):
    name = yardstick or original.record().score
    after, before = (run.record().summary.get(name) for run in (cured, original))
    if after is None or before is None:
        return after is not None
    sign = -1 if look_up(name).better == "lower" else 1
    return sign * (after - before) >= -0.05 * abs(before)


def measure(folder, case, table, with_cures):
    runs = train(folder, case)
    for rule in case.rules.split():
        cures = defaultdict(list)
        for run in runs:
            is_real, finding = occurred(rule, run), warning_for(rule, run)
            print(rule, run.path, f"occurred={is_real} found={bool(finding)}", file=sys.stderr)
            table[rule].update(provoked=1, occurred=is_real, found=is_real and bool(finding))
            table[rule].update(unconfirmed=bool(finding) and not is_real)
            if rule == "reward-hacking":
                warned = bool(warning_for(rule, run, withheld=["reward/judge"]))
                table[_UNJUDGED].update(provoked=1, occurred=is_real, found=warned and is_real)
                table[_UNJUDGED].update(unconfirmed=warned and not is_real)
            if is_real and finding and finding.cure.changes and with_cures:
                cures[json.dumps(finding.cure.changes)].append(run)
        for cure, ill in cures.items():
            for run, cured in zip(
                ill, train(folder, case, json.loads(cure), [each.record().seed for each in ill]), strict=True
            ):
                is_gone = cured.record().status == "finished" and not occurred(rule, cured)
                helped = is_gone and is_no_worse(cured, run, case.yardstick)
                table[rule].update({"cure tried": 1, "fault gone": is_gone, "and score no worse": helped})


def report_faults(folder, cases, with_cures=True):
    write_pairs(folder / "pairs")
    table = defaultdict(Counter)
    for case in cases:
        measure(folder, case, table, with_cures)
    total = sum(table.values(), Counter())
    print("| rule |", " | ".join(_COLUMNS), "|\n|" + "---|" * (1 + len(_COLUMNS)))
    for rule, counts in [*sorted(table.items()), ("all", total)]:
        print(f"| {rule} |", " | ".join(str(int(counts[column])) for column in _COLUMNS), "|")
    print(f"\nFound {total['found'] / total['occurred']:.1%} of the faults that occurred.")


def report_healthy(folder, tuning):
    count = at_any_time = at_the_end = 0
    for preset, seeds in HEALTHY.items():
        judge = JUDGE if preset in ("starter-ppo", "starter-grpo") else {}
        for run in trained(folder, preset, judge, seeds)[: len(seeds)]:
            if (seeds == SHARED_WITH_TUNING and run.record().seed < 100) == tuning:
                # The presets name no judge, so a run must pass both with one and without.
                found = [each for withheld in ([], ["reward/judge"]) for each in findings_of(run, withheld)]
                warned = {
                    f"{each.rule} at step {each.step:,}" for each in found if each.peak_severity != "info"
                }
                count, at_any_time = count + 1, at_any_time + bool(warned)
                at_the_end += any(each.severity != "info" for each in found)
                for warning in sorted(warned):
                    print(f"{preset}, seed {run.record().seed}: {warning}")
    print(f"Of {count} healthy runs, {at_any_time} had a warning at some time, and {at_the_end} at the end.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true", help="the cases that thresholds may be set on")
    arguments = parser.parse_args()
    report_faults(arguments.folder.resolve(), TUNING if arguments.tuning else REPORTED)
    report_healthy(arguments.folder.resolve(), arguments.tuning)
