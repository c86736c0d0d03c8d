"""The shipped experiments, run to their ends. With -s they print the figures in docs/rlhf.md."""

import time

import pytest

from workbench.locations import EXPERIMENTS

pytestmark = pytest.mark.slow


def test_distilgpt2_learns_to_finish_held_out_reviews_positively(train, public_data, tmp_path):
    files = sorted(public_data("movie-reviews").glob("*.txt"))
    reviews = [line for file in files for line in file.read_text("utf-8").split("\n")]
    openings = dict.fromkeys(" ".join(words[:4]) for review in reviews if len(words := review.split()) > 8)
    (tmp_path / "openings.txt").write_text("\n".join(openings), "utf-8")
    began = time.process_time()
    (run,) = train(
        EXPERIMENTS / "examples/positive-reviews.toml", {"task.dataset": str(tmp_path / "openings.txt")}
    )
    summary, (before, after) = run.record().summary, run.curves()["eval/reward/classifier/share"].values
    print(f"\npositive {before:.1%} -> {after:.1%}, KL {summary['eval/kl']:.1f}")
    print(f"{time.process_time() - began:.0f} s of CPU time")
    assert before < 0.7
    assert after >= 0.85
    assert summary["eval/kl"] < 12
