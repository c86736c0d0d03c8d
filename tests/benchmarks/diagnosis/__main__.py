"""How many provoked faults diagnosis finds, how often its cure helps, and how often it cries wolf.

    python -m tests.benchmarks.diagnosis FOLDER [--tuning] [--only PATTERN] [--cures 3] [--healthy]

Runs stay in FOLDER, so after a change to a rule only new cures are trained.
"""

import argparse
import itertools
import json
import math
import re
import sys
from collections import Counter, defaultdict
from contextlib import nullcontext
from pathlib import Path

from tests.benchmarks.diagnosis import control_truth, language_truth
from tests.benchmarks.diagnosis.cases import HEALTHY, JUDGE, REPORTED, SHARED_WITH_TUNING, TUNING
from tests.benchmarks.diagnosis.pairs import write_pairs
from tests.benchmarks.diagnosis.stray_dropout import stray_dropout
from tests.benchmarks.diagnosis.training import cured, trained
from workbench.analysis.diagnosis.diagnoser import Diagnoser
from workbench.analysis.statistics.estimates import wilson_interval
from workbench.runs.metrics.catalogue import look_up

_COLUMNS = (
    *("provoked", "occurred", "found", "unconfirmed"),
    *("cure tried", "forked", "longer", "fault gone", "and score no worse", "and better"),
)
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


def train(folder, case):
    changes = {
        key: value.replace("PAIRS", str(folder / "pairs")) if isinstance(value, str) else value
        for key, value in case.changes.items()
    }
    with stray_dropout() if case.has_bug else nullcontext():
        return trained(folder, case.preset, changes, case.seeds)


def gain(cured, original, yardstick):
    """By how much the cured run's score is better, as a share of the original's."""
    name = yardstick or original.record().score
    after, before = (run.record().summary.get(name) for run in (cured, original))
    if after is None or before is None:
        return -math.inf if after is None else math.inf
    sign = -1 if look_up(name).better == "lower" else 1
    return sign * (after - before) / max(abs(before), 1e-12)


def measure(folder, case, table, helped, most_cures):
    """Adds to each rule's counts in `table`, and to `helped`, which is by the run of a first cure."""
    runs = train(folder, case)
    for rule, run in itertools.product(case.rules.split(), runs):
        is_real, finding = occurred(rule, run), warning_for(rule, run)
        print(rule, run.id, f"occurred={is_real} found={bool(finding)}", file=sys.stderr)
        table[rule].update(provoked=1, occurred=is_real, found=is_real and bool(finding))
        table[rule].update(unconfirmed=bool(finding) and not is_real)
        if rule == "reward-hacking":
            warned = bool(warning_for(rule, run, withheld=["reward/judge"]))
            table[_UNJUDGED].update(provoked=1, occurred=is_real, found=warned and is_real)
            table[_UNJUDGED].update(unconfirmed=warned and not is_real)
        if is_real and finding and finding.cure.changes:
            new, counts = try_cures(rule, run, case.yardstick, most_cures)
            table[rule].update(counts)
            helped[new.id] = helped.get(new.id, True) and counts["and score no worse"]


def try_cures(rule, run, yardstick, most):
    """The first cure's run, and what came of it. The others are only printed."""
    counts, attempts = [], cured(run, rule, most)
    for attempt, new in attempts:
        is_gone = new.record().status == "finished" and not occurred(rule, new)
        better = gain(new, run, yardstick)
        print(f"  gone={is_gone} {better:+.3g} from {attempt.step}", attempt.cure.changes, file=sys.stderr)
        counts.append(
            {
                "cure tried": 1,
                "forked": attempt.step > 0,
                "longer": new.record().total_steps > run.record().total_steps,
                "fault gone": is_gone,
                "and score no worse": is_gone and better >= -0.05,
                "and better": is_gone and better > 0.05,
            }
        )
    return attempts[0][1], counts[0]


def report_faults(folder, cases, most_cures):
    write_pairs(folder / "pairs")
    table, helped = defaultdict(Counter), {}
    with control_truth.watching_ratios():
        for case in cases:
            measure(folder, case, table, helped, most_cures)
    total = sum((counts for rule, counts in table.items() if rule != _UNJUDGED), Counter())
    print("| rule |", " | ".join(_COLUMNS), "|\n|" + "---|" * (1 + len(_COLUMNS)))
    for rule, counts in [*sorted(table.items()), ("all", total)]:
        print(f"| {rule} |", " | ".join(str(int(counts[column])) for column in _COLUMNS), "|")
    print(f"\nFound {total['found'] / total['occurred']:.1%} of the faults that occurred.")
    print(f"The first cure helped in {total['and score no worse'] / total['cure tried']:.1%} of its trials.")
    low, high = wilson_interval(sum(helped.values()) / len(helped), len(helped))
    print(
        f"Counting a cure of several faults once, {sum(helped.values())} of {len(helped)} helped "
        f"(95% interval: {low:.0%} to {high:.0%})."
    )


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
    parser.add_argument("--only", default="", metavar="PATTERN", help="the cases in whose text this is found")
    parser.add_argument("--cures", type=int, default=1, help="how many cures of each fault to train")
    parser.add_argument("--healthy", action="store_true", help="count false alarms on the presets instead")
    arguments = parser.parse_args()
    if arguments.healthy:
        report_healthy(arguments.folder.resolve(), arguments.tuning)
    else:
        cases = TUNING if arguments.tuning else REPORTED
        chosen = [case for case in cases if re.search(arguments.only, repr(case))]
        report_faults(arguments.folder.resolve(), chosen, arguments.cures)
