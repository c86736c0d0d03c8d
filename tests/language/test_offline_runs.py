"""SFT, reward models and DPO, checked against plain transformers."""

import math

import pytest
import torch
from safetensors.torch import load_file
from torch.nn.functional import logsigmoid
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.models.gpt2.modeling_gpt2 import GPT2MLP

from workbench.language import family
from workbench.language.episodes import RowOrder
from workbench.language.splits import split_rows
from workbench.runs.metrics.catalogue import CATALOGUE, main_metrics

ALGORITHMS = ["sft", "reward-model", "dpo"]
STEADY = {"algorithm.schedule": "constant", "training.eval_every": 1, "training.keep_checkpoints": 9}


def curve(run, name="loss/total"):
    return run.curves()[name].values.tolist()


def weights(run):
    return load_file(next(run.checkpoints().find().path.glob("*.safetensors")))


def batch_of(run, kind, step):
    rows = split_rows(run.experiment(), run).train
    return [rows[row] for row in RowOrder(len(rows), 4 * step, 0)][-4:]


@torch.no_grad()
def plain_logprobs(folder, rows, column):
    """Each answer's summed log-probability, and its number of tokens."""
    network, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    results = []
    for row in rows:
        tokens = torch.tensor([tokenizer.encode(f"{row.prompt} {getattr(row, column)}<|end|>")])
        labels = tokens.clone()
        labels[0, : len(tokenizer.encode(row.prompt))] = -100
        count = int((labels != -100).sum())
        results.append((-float(network(tokens, labels=labels).loss) * count, count))
    return torch.tensor(results).T


def test_dpo_starts_at_ln_2_and_draws_all_four_curves(tune):
    run = tune("dpo", {"training.steps": 12})
    curves = run.curves()
    assert curve(run)[0] == pytest.approx(math.log(2), abs=1e-5)
    assert all(len(set(curve(run, name))) > 3 for name in main_metrics("language"))
    assert curves["kl/reference"].steps.tolist() == [1, 5, 10, 12]
    assert curves["eval/accuracy"].steps.tolist() == [0, 12] and curve(run, "eval/accuracy") == [0.5, 1.0]
    moved = {sample.step: sample.scores["kl"] > 1e-4 for sample in run.samples()}
    assert moved == {0: False, 5: True, 10: True, 12: True}
    assert set(curves) <= set(CATALOGUE)


@pytest.mark.parametrize(
    ("changes", "loss"),
    [
        ({}, lambda gap, per_token: -logsigmoid(0.1 * gap)),
        ({"algorithm.loss": "hinge", "algorithm.beta": 0.3}, lambda gap, per_token: (1 - 0.3 * gap).relu()),
        ({"algorithm.loss": "ipo"}, lambda gap, per_token: (per_token - 1 / (2 * 0.1)) ** 2),
        (
            {"algorithm.label_smoothing": 0.2},
            lambda gap, per_token: (0.2 * logsigmoid(-0.1 * gap) - 0.8 * logsigmoid(0.1 * gap)) / 0.6,
        ),
    ],
    ids=["sigmoid", "hinge", "ipo", "label smoothing"],
)
def test_each_dpo_loss_is_its_formula(tune, tiny_gpt2, changes, loss):
    run = tune("dpo", STEADY | changes | {"training.steps": 2})
    rows, policy = batch_of(run, "preference", 2), run.checkpoints().find("1").path
    gap = per_token = 0
    for column, sign in (("chosen", 1), ("rejected", -1)):
        (ours, counts), (theirs, _) = (plain_logprobs(model, rows, column) for model in (policy, tiny_gpt2))
        gap, per_token = gap + sign * (ours - theirs), per_token + sign * (ours - theirs) / counts
    assert curve(run)[1] == pytest.approx(float(loss(gap, per_token).mean()), rel=1e-3)
    beta = run.experiment().algorithm.beta
    assert curve(run, "reward/mean")[1] == pytest.approx(float(beta * gap.mean()), rel=1e-3)


def test_sft_trains_on_the_answer_and_its_end_token_and_not_on_prompt_or_padding(tune, tiny_gpt2):
    run = tune("sft")
    held_out = split_rows(run.experiment(), run).held_out
    for rows, name in ((batch_of(run, "text", 1), "loss/total"), (held_out, "eval/loss")):
        logprobs, counts = plain_logprobs(tiny_gpt2, rows, "completion")
        assert curve(run, name)[0] == pytest.approx(float(-logprobs.sum() / counts.sum()), abs=1e-4)
    assert "reward/mean" not in run.curves() and set(run.curves()) <= set(CATALOGUE)


def test_a_reward_model_starts_at_ln_2_and_learns_to_rank(tune):
    run = tune("reward-model", {"training.steps": 15})
    assert curve(run)[0] == pytest.approx(math.log(2)) and curve(run, "eval/accuracy") == [0.5, 1.0]
    assert "entropy" not in run.curves() and set(run.curves()) <= set(CATALOGUE)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("lora", [False, True])
def test_accumulation_and_checkpointing_leave_the_update_as_it_is(tune, algorithm, lora):
    shared = {"algorithm.batch_size": 8, "training.lora": lora}
    whole = tune(algorithm, shared)
    split = tune(
        algorithm, shared | {"training.gradient_accumulation": 4, "training.gradient_checkpointing": True}
    )
    for name in ("loss/total", "optimiser/gradient_norm", "eval/loss"):
        assert curve(split, name) == pytest.approx(curve(whole, name), rel=2e-3)
    assert curve(whole, "eval/loss")[1] < curve(whole, "eval/loss")[0]
    saved = family.evaluate(whole, whole.checkpoints().find(), None)
    assert saved == pytest.approx({name: curve(whole, name)[-1] for name in saved}, abs=1e-4)


def test_checkpointing_runs_each_layer_again_in_the_backward_pass(tune, monkeypatch):
    passes, plain = [], GPT2MLP.forward

    def counted(block, *arguments, **options):
        passes.append(block.training and torch.is_grad_enabled())
        return plain(block, *arguments, **options)

    monkeypatch.setattr(GPT2MLP, "forward", counted)
    tune("dpo", {"training.gradient_checkpointing": True, "training.lora": True, "training.steps": 1})
    assert sum(passes) == 2 * 2


@pytest.mark.parametrize(("algorithm", "lora"), [("sft", False), ("reward-model", True), ("dpo", True)])
def test_mixed_precision_stays_close_and_keeps_trained_weights_in_fp32(tune, algorithm, lora):
    exact, mixed = (
        tune(algorithm, {"training.precision": p, "training.lora": lora}) for p in ("fp32", "bf16")
    )
    assert curve(mixed) == pytest.approx(curve(exact), abs=0.05) and curve(mixed) != curve(exact)
    assert {tensor.dtype for tensor in weights(mixed).values()} == {torch.float32}


def test_one_seed_fixes_a_run_and_another_changes_it(tune):
    first, again, other = (curve(tune("sft", {"training.lora": True}, seeds=[seed])) for seed in (0, 0, 1))
    assert first == again != other


def test_after_lora_sft_the_reference_is_the_base_plus_that_adapter(tune, store):
    stage = {"steps": 8, "learning_rate": 1e-2}
    run = tune("dpo", {"training.lora": True, "stages.sft": stage, "algorithm.sample_tokens": 40})
    sft = store.find(run.record().parents["task.model"])
    assert curve(sft, "eval/loss")[1] < curve(sft, "eval/loss")[0] - 0.2
    assert curve(run)[0] == pytest.approx(math.log(2), abs=1e-5)
    before = [sample for sample in run.samples() if sample.step == 0]
    assert [sample.response for sample in before] == [s.response for s in sft.samples() if s.step == 8]
    assert all(sample.scores["kl"] < 1e-5 for sample in before)
    assert family.evaluate(run, run.checkpoints().find(), None)["eval/margin"] == pytest.approx(
        curve(run, "eval/margin")[-1], abs=1e-4
    )


def test_a_chinese_dataset_trains(tune, write_rows):
    rows = [{"prompt": f"第{n}题：天空是", "chosen": "蓝色的。", "rejected": "不知道"} for n in range(12)]
    changes = {"task.dataset": write_rows(rows), "algorithm.learning_rate": 1e-2, "training.steps": 60}
    run = tune("sft", changes | {"algorithm.sample_tokens": 16, "algorithm.schedule": "constant"})
    assert "蓝色的。" in [sample.response for sample in run.samples() if sample.step == 60]


def test_plain_text_trains_and_its_samples_go_on_from_its_first_words(tune, write_rows):
    run = tune(
        "sft", {"task.dataset": write_rows([{"text": f"How do I fix my bike {n}?"} for n in range(8)])}
    )
    assert run.samples()[0].prompt.startswith("How do I")


def test_rows_that_are_cut_or_left_out_are_counted_and_named_before_training(tune, write_rows):
    same = "Now go away. " * 10
    rows = [{"prompt": f"How {n}?", "chosen": "Yes.", "rejected": "No."} for n in range(8)]
    rows += [
        {"prompt": "Why?", "chosen": "No.", "rejected": "No."},
        {"prompt": "Who?", "chosen": same + "Yes.", "rejected": same + "No."},
        {"prompt": "When?", "chosen": "Yes. " + same, "rejected": "No."},
    ]
    notices = " ".join(
        tune("dpo", {"task.dataset": write_rows(rows), "algorithm.max_length": 16}).record().notices
    )
    assert all(part in notices for part in ("2 left out", "row 9", "row 10", "cut to 16 tokens: 1"))


def test_a_dataset_with_no_row_left_after_truncation_is_refused(tune, write_rows):
    same = "Now go away. " * 10
    rows = [{"prompt": f"How {n}?", "chosen": same + "Yes.", "rejected": same + "No."} for n in range(8)]
    run = tune("dpo", {"task.dataset": write_rows(rows), "algorithm.max_length": 16}, may_fail=True)
    (problem,) = run.record().refusal
    assert problem.setting == "algorithm.max_length" and "identical once cut" in problem.message


def test_rows_longer_than_the_model_can_read_are_cut_to_fit(tune, write_rows):
    rows = [{"prompt": f"{n} " + "How do I? " * 200, "completion": "No."} for n in range(4)]
    run = tune("sft", {"task.dataset": write_rows(rows), "algorithm.max_length": 4096, "training.steps": 1})
    assert "reads at most 512 tokens" in " ".join(run.record().notices)


def test_a_loss_that_is_not_finite_fails_the_run_and_keeps_its_curves(tune):
    run = tune("dpo", {"algorithm.learning_rate": 1e30, "training.steps": 8}, may_fail=True)
    assert run.record().status == "failed" and "NaN" in run.record().error
    assert curve(run)[0] == pytest.approx(math.log(2), abs=1e-5)
