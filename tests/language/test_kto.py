import math

import pytest
import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import KTOConfig, KTOTrainer

from tests.jobs.resuming.breaking import notices
from tests.support.tiny_models import PAIRS
from workbench.data.rows import FeedbackRow
from workbench.experiment.language.offline import KtoSettings
from workbench.experiment.validation import validate
from workbench.language import family
from workbench.language.algorithms.kto import Kto
from workbench.language.episodes import RowOrder
from workbench.language.feedback import LabelWeights, feedback_metrics, label_weights
from workbench.system.errors import InputError
from workbench.training.protocol import Context


def rows_of(labels, lengths=None):
    return [
        FeedbackRow("?", "a" * length, good)
        for good, length in zip(labels, lengths or [1] * len(labels), strict=True)
    ]


def logprob(network, prompt, answer):
    logprobs = network(torch.tensor([prompt + answer])).logits[0, len(prompt) - 1 : -1].log_softmax(-1)
    return logprobs[range(len(answer)), answer].sum().item()


@pytest.mark.parametrize("passes", [1, 6])
def test_the_loss_is_the_papers_and_trls_own_however_the_batch_is_split(tiny_gpt2, write_rows, store, passes):
    weights = {"beta": 0.3, "desirable_weight": 1.5, "undesirable_weight": 0.7}
    document = {
        "task": {"model": str(tiny_gpt2), "dataset": write_rows(PAIRS)},
        "algorithm": {"name": "kto", "batch_size": 6, "sample_tokens": 1, **weights},
        "training": {"steps": 1, "device": "cpu", "precision": "fp32", "gradient_accumulation": passes},
    }
    trainer, logged = Kto(Context(validate(document), (0,), store)), {}
    policy, reference = (AutoModelForCausalLM.from_pretrained(tiny_gpt2).eval() for _ in range(2))
    for network in (policy, trainer.policy.network):  # A flatter policy finds any text likelier.
        network.transformer.ln_f.weight.data *= 0.5
    batch = [trainer.examples[row] for row in RowOrder(len(trainer.examples), 6, 0)]
    trainer.train(lambda updates: logged.update(updates[0].metrics))

    def log_ratio(prompt, answer):
        return logprob(policy, prompt, answer) - logprob(reference, prompt, answer)

    prompts, answers = [each.prompt for each in batch], [each.responses[0] for each in batch]
    labels, swapped = [each.row.good for each in batch], answers[-1:] + answers[:-1]
    z = sum(map(log_ratio, prompts, swapped)) / 6
    ratios = list(map(log_ratio, prompts, answers))
    losses = [
        1.5 / (1 + math.exp(0.3 * (ratio - z))) if good else 0.7 / (1 + math.exp(0.3 * (z - ratio)))
        for ratio, good in zip(ratios, labels, strict=True)
    ]
    good, bad = (
        [0.3 * r for r, own in zip(ratios, labels, strict=True) if own == label] for label in (True, False)
    )
    assert z > 0.1 and logged["kl/reference_point"] == pytest.approx(z, abs=1e-4)
    assert logged["loss/total"] == pytest.approx(sum(losses) / 6, abs=1e-5)
    assert logged["reward/mean"] == pytest.approx(sum(good) / len(good) - sum(bad) / len(bad), abs=1e-4)

    columns = {
        "prompt_ids": prompts,
        "completion_ids": answers,
        "KL_completion_ids": swapped,
        "label": labels,
    }
    plain = type("Plain", (KTOTrainer,), {"_prepare_dataset": lambda _, dataset, *others: dataset})(
        model=policy,
        ref_model=reference,
        args=KTOConfig(
            str(store.folder), use_cpu=True, bf16=False, activation_checkpointing=False, **weights
        ),
        train_dataset=Dataset.from_dict(columns),
        processing_class=AutoTokenizer.from_pretrained(tiny_gpt2),
    )
    loss = plain.compute_loss(policy, plain.data_collator(list(plain.train_dataset)))
    loss.backward()
    assert logged["loss/total"] == pytest.approx(loss.item(), abs=1e-5)
    norm = torch.nn.utils.get_total_norm([each.grad for each in policy.parameters()])
    assert logged["optimiser/gradient_norm"] == pytest.approx(norm.item(), rel=1e-4)


def test_a_run_has_four_true_curves_and_its_checkpoint_scores_the_same_again(tune, write_rows, store):
    rows = [
        {"prompt": pair["prompt"], "response": pair[side], "Thumbs": thumb}
        for pair in PAIRS
        for side, thumb in (("chosen", "positive"), ("rejected", "negative"))
    ]
    changes = {
        "task.dataset": write_rows(rows),
        "algorithm.batch_size": 8,
        "training.steps": 6,
        "training.lora": True,
    }
    run = tune("kto", changes | {"stages.sft.steps": 1, "algorithm.learning_rate": 1e-2})
    curves = {name: curve.values for name, curve in run.curves().items()}
    assert curves["loss/total"][0] == pytest.approx(0.5) and curves["loss/total"][-1] < 0.45
    assert curves["reward/mean"][0] == pytest.approx(0, abs=1e-5) and curves["reward/mean"][-1] > 0.2
    assert curves["kl/reference"][-1] > 0 and len(curves["entropy"]) == 6
    assert curves["eval/accuracy"][0] == 0.5 and curves["eval/accuracy"][-1] > 0.8
    assert "labelled bad: 18" in notices(store.find(run.document()["task"]["model"]))
    again = family.evaluate(run, run.checkpoints().find(), None)
    assert again == pytest.approx({name: curves[name][-1] for name in again}, abs=1e-4)


def test_held_out_accuracy_ranks_every_good_answer_against_every_bad_one():
    rows = rows_of([True, True, True, False, False], lengths=[5, 6, 7, 1, 6])
    metrics = feedback_metrics([2.0, 0.0, -1.0, 0.0, -3.0], rows, 1.0, LabelWeights(1, 2))
    assert metrics["eval/accuracy"] == (2 + 1.5 + 1) / 6 and metrics["eval/accuracy_count"] == 2
    assert metrics["eval/length_baseline"] == (1 + 1.5 + 2) / 6
    assert metrics["eval/margin"] == pytest.approx(1 / 3 + 1.5)
    assert metrics["eval/loss"] == pytest.approx(
        (0.26894 + 0.73106 + 0.88080 + 2 * (0.26894 + 0.01799)) / 5, abs=1e-5
    )
    assert (
        feedback_metrics([1.0, -1.0, 2.0, 3.0], rows_of([True] * 4), 0, LabelWeights())["eval/accuracy"]
        == 0.75
    )


def test_a_rare_label_is_weighted_up_unless_the_user_sets_a_weight():
    rare_bad = rows_of([True] * 8 + [False] * 2)
    assert label_weights(rare_bad, KtoSettings()) == (0.625, 2.5)
    assert label_weights(rare_bad, KtoSettings(undesirable_weight=3)) == (1, 3)
    for labels in ([True] * 4 + [False] * 3, [True] * 4):
        assert label_weights(rows_of(labels), KtoSettings()) == (1, 1)


def test_a_batch_of_one_is_refused():
    with pytest.raises(InputError, match="at least 2"):
        validate({"task": {"kind": "language"}, "algorithm": {"name": "kto", "batch_size": 1}})
