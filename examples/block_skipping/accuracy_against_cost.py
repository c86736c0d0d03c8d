"""Train a policy at each of several prices, and draw its accuracy against its cost.

python examples/block_skipping/accuracy_against_cost.py accuracy-against-cost.png
"""

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from spiral_classifier import BLOCKS, draw_points, trained_classifier

from workbench import api

EXPERIMENT = Path(__file__).with_name("skipping.toml")


def fixed_accuracies(points: int = 20_000) -> list[float]:
    """For each number of blocks, the accuracy of the best choice that is the same for every point."""
    classifier, (inputs, classes) = trained_classifier(), draw_points(points, np.random.default_rng(1))

    def accuracy(kept: tuple[int, ...]) -> float:
        logits = classifier(inputs, [block in kept for block in range(BLOCKS)])
        return (logits.argmax(1) == classes).float().mean().item()

    return [max(map(accuracy, combinations(range(BLOCKS), count))) for count in range(BLOCKS + 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", type=Path)
    parser.add_argument("--prices", type=float, nargs="+", default=[0.01, 0.03, 0.1])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="Blocks run for each point, on average", ylabel="Accuracy")
    axes.plot(fixed := fixed_accuracies(), "s--", color="grey", label="The best fixed choice of blocks")
    for count, accuracy in enumerate(fixed):
        print(f"fixed: {count} blocks, accuracy {accuracy:.3f}")

    for price in arguments.prices:
        plan = api.load_experiment(EXPERIMENT, {"task.env_args": {"price": price}})
        (run,) = api.run(plan, seeds=[arguments.seed])
        if run.status != "finished":
            raise SystemExit(f"Run {run.id} did not finish. {run.error or ''}")
        # The line is the exploring policy during training. The dot is the greedy policy at the end.
        (path,) = axes.plot(run.curve("info/blocks").values, run.curve("info/accuracy").values, alpha=0.35)
        blocks, accuracy = run.summary["eval/info/blocks"], run.summary["eval/info/accuracy"]
        axes.plot(blocks, accuracy, "o", color=path.get_color(), label=f"A policy at the price {price:g}")
        print(f"price {price:g}: {blocks:.2f} blocks, accuracy {accuracy:.3f}")

    axes.legend(frameon=False, loc="lower right")
    figure.savefig(arguments.figure, dpi=130)


if __name__ == "__main__":
    main()
