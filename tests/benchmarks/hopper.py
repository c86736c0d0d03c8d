"""SAC on Hopper-v5 with the RL Zoo's settings, to set beside `hopper_peer.py`.

    python -m tests.benchmarks.hopper [--seed 100] [--minutes 30]

It trains for this much CPU time. Every 10,000 steps it prints the step, the mean return of ten greedy
episodes and the CPU time so far.
"""

import argparse
import time

from tests.control.building import build

EVALUATE_EVERY = 10_000
EXPERIMENT = {
    "task": {"env": "Hopper-v5"},
    "algorithm": {"name": "sac", "learning_starts": 10_000},
    "training": {"steps": 1_000_000, "device": "cpu"},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=30)
    options = parser.parse_args()
    trainer = build(EXPERIMENT, options.seed)

    def report(updates):
        if updates and trainer.step % EVALUATE_EVERY == 0:
            score = trainer.evaluate([0], final=False)[0].metrics["eval/return"]
            print(f"{trainer.step} steps: {score:.0f} after {time.process_time():.0f} s", flush=True)
        return [0] if time.process_time() < 60 * options.minutes else []

    trainer.train(report)


if __name__ == "__main__":
    main()
