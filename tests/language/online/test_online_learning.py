"""The shipped experiments, run to their ends. With -s they print the figures in docs/benchmarks.md."""

import random
import re
import time
from statistics import fmean

import pytest

from workbench.data.starter_world import answer, questions
from workbench.system.locations import EXPERIMENTS

pytestmark = pytest.mark.slow


def sentences(text):
    return re.split(r"(?<=[.!?]) ", text.strip())


def share_readable(samples):
    """Of the samples' sentences, those that the starter world could give in answer to the same question."""
    asked, dice, known = {question.text: question for question in questions()}, random.Random(0), []
    for sample in samples:
        texts = (answer(asked[sample.prompt], dice).text for _ in range(1000))
        possible = {sentence for text in texts for sentence in sentences(text)}
        known += [sentence in possible for sentence in sentences(sample.response)]
    return fmean(known)


@pytest.mark.parametrize(
    ("preset", "target"), [("starter-ppo", 3), ("starter-grpo", 3), ("starter-rlhf", 1.5)]
)
def test_held_out_reward_rises_while_kl_stays_near_its_target_and_text_stays_readable(train, preset, target):
    began = time.process_time()
    runs = [run for run in train(preset, seeds=(100, 101, 102)) if run.record().score == "eval/reward"]
    print(f"\n{preset}: {(time.process_time() - began) / 3:.0f} s of CPU time for each seed")
    results = []
    for run in runs:
        curves = run.curves()
        before, *_, after = curves["eval/reward"].values
        kl = curves["kl/reference"].values[-20:].mean()
        readable = share_readable(sample for sample in run.samples() if sample.step)
        print(f"held-out reward {before:.2f} -> {after:.2f}, KL {kl:.1f}, readable {readable:.0%}")
        results.append(((after - before) / curves["eval/reward_error"].values.max(), kl, readable))
    for standard_errors, kl, readable in results:
        assert standard_errors > 8
        assert target / 1.5 < kl < target * 1.5
        assert readable > 0.9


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
