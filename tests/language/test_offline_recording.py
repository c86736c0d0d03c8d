"""What SFT, DPO and reward models record adds up to the loss that TRL logged."""

import numpy as np
import pytest

from workbench.language.recording.spans import SpanBuilder, ranked
from workbench.models.loading import load_renderer
from workbench.models.sources import ModelFiles
from workbench.runs.behaviour.batch_log import batches_file, read_nearest


def batches(run):
    losses = run.curves()["loss/total"]
    return [(read_nearest(batches_file(run), step).batch, loss) for step, loss in enumerate(losses.values, 1)]


def test_the_recorded_tokens_of_sft_give_its_loss_and_entropy(tune):
    run = tune("sft", {"algorithm.batch_size": 3, "training.gradient_accumulation": 3})
    for batch, loss in batches(run):
        logprobs = [value for pick in batch.picks for value in pick.texts[0].values("logprob")]
        assert -np.mean(logprobs) == pytest.approx(loss, rel=1e-4)
        assert [pick.score for pick in batch.picks] == sorted(batch.scores)
        assert all(pick.texts[0].spans[-1].pieces[-1] == "<|end|>" for pick in batch.picks)


@pytest.mark.parametrize(("algorithm", "lora"), [("dpo", False), ("dpo", True), ("reward-model", False)])
def test_the_recorded_margins_give_the_loss_on_pairs(tune, algorithm, lora):
    run = tune(algorithm, {"training.steps": 5, "training.gradient_accumulation": 2, "training.lora": lora})
    for batch, loss in batches(run):
        assert len(batch.scores) == 4
        assert np.logaddexp(0, -np.array(batch.scores)).mean() == pytest.approx(loss, abs=1e-4)
        for pick in batch.picks:
            chosen, rejected = pick.texts
            assert chosen.figures["reward"] - rejected.figures["reward"] == pytest.approx(
                pick.score, abs=1e-5
            )
            for text in pick.texts if algorithm == "dpo" else ():
                assert sum(text.values("reward")) == pytest.approx(text.figures["reward"], abs=1e-4)
    assert abs(loss - np.log(2)) > 0.005


@pytest.mark.parametrize("algorithm", ["sft", "dpo"])
def test_recording_changes_no_metric_and_no_weight(tune, algorithm):
    changes = {"training.steps": 9, "algorithm.sample_tokens": 2}
    on, off = (tune(algorithm, changes | {"training.record_megabytes": size}) for size in (20, 0))
    assert len({sample.step for sample in on.samples()}) > len({sample.step for sample in off.samples()})
    for name, curve in off.curves().items():
        assert np.array_equal(curve.values, on.curves()[name].values), name
    weights = [(run.checkpoints().find().path / "model.safetensors").read_bytes() for run in (on, off)]
    assert weights[0] == weights[1]


def test_a_character_of_several_tokens_is_spelt_once_and_keeps_every_number(tiny_gpt2):
    renderer = load_renderer(ModelFiles("tiny", tiny_gpt2))
    tokens = renderer.tokenizer.encode(" Fix 好 it 🙂", add_special_tokens=False)
    (span,) = SpanBuilder(renderer).spans(tokens, ["trained"] * len(tokens), {"kl": np.arange(len(tokens))})
    assert "".join(span.pieces) == " Fix 好 it 🙂"
    assert "" in span.pieces
    assert len(span.pieces) == len(span.values["kl"]) == len(tokens)


def test_samples_are_ranked_with_a_missing_score_last():
    assert ranked([1.0, float("nan"), 3.0, 2.0, 0.0]) == {2: "best", 0: "typical", 1: "worst"}
    assert ranked([1.0, 3.0], higher_is_better=False) == {0: "best", 1: "worst"}
    assert ranked([1.0]) == {0: "best"}
