"""How many of MBPP's reference solutions the code reward passes, and how many it scores in a second.

The peer starts a fresh Python for each program, on as many cores, without any isolation.
"""

import argparse
import subprocess
import sys
import time

from tests.conftest import PUBLIC_DATA
from workbench.data.layouts.conversion import trl_columns
from workbench.data.loading import load_rows
from workbench.data.source import DataSource
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.code.reward import CodeReward
from workbench.rewards.scores import Attempt
from workbench.sandbox.isolation import detect_isolation
from workbench.sandbox.runner import Sandbox


def rate(work, items):
    start = time.perf_counter()
    return work(items), len(items) / (time.perf_counter() - start)


def in_fresh_python(row):
    source = "\n".join((row.completion, row.setup, *row.tests))
    subprocess.run([sys.executable, "-I", "-S", "-c", source], capture_output=True, check=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-every", type=int, default=10, help="the peer runs one problem in this many")
    every = parser.parse_args().peer_every
    rows, _ = load_rows(DataSource(str(PUBLIC_DATA / "mbpp.jsonl"), "code"))
    attempts = [Attempt(row.prompt, row.completion, trl_columns(row)) for row in rows]
    print(detect_isolation().statement())
    scores, speed = rate(CodeReward(RewardPart(kind="code")), attempts)
    print(f"{sum(score.total == 1 for score in scores)} of {len(rows)} get +1, at {speed:.0f} a second")
    for row, score in zip(rows, scores, strict=True):
        if not score.correct:
            print(f"  row {row.number}: {score.note}")
    _, ours = rate(CodeReward(RewardPart(kind="code")), attempts[::every])
    _, peer = rate(lambda some: Sandbox.side_by_side(in_fresh_python, some), rows[::every])
    print(f"One in {every}: {ours:.0f} a second, against the peer's {peer:.0f} ({ours / peer:.1f}x)")


if __name__ == "__main__":
    main()
