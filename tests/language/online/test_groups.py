"""GRPO and RLOO: against TRL on identical batches, and each saving against the plain path."""

import math
from dataclasses import replace
from pkgutil import resolve_name

import pytest
import torch
import trl
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer

from workbench.experiment.registry import algorithm_of
from workbench.experiment.validation import validate
from workbench.language.trainers.rollout import RolloutScorer
from workbench.models import output_head
from workbench.models.networks import FastPaths, set_fast_paths
from workbench.rewards.scores import Score
from workbench.runs.checkpoints.store import Checkpoint
from workbench.training.protocol import Context

LORA = {"training.lora": True, "training.lora_rank": 2}


@pytest.fixture
def build(online, store):
    """`build("grpo", epochs=2)` is a trainer. Its notices are in `notices`."""

    def build(name, changes=None, **settings):
        changes = {f"algorithm.{key}": value for key, value in settings.items()} | (changes or {})
        experiment, notices = validate(online(name, changes)), []
        trainer = resolve_name(algorithm_of(experiment).trainer)(
            Context(experiment, (0,), store, notify=notices.append)
        )
        trainer.notices = notices
        return trainer

    return build


def weights(network):
    """Softmax ignores the keys' bias, so its gradient is rounding noise, which Adam magnifies."""
    return {name: each.detach() for name, each in network.named_parameters() if "c_attn.bias" not in name}


def gradients_of_each_step(trainer):
    seen = []
    trainer.loop.adam.register_step_pre_hook(
        lambda *_: seen.append([each.grad.clone() for each in trainer.parameters()])
    )
    return seen


def score_by(trainer, score):
    """`score` is given an attempt, and its place in what is scored together."""

    def reward(attempts):
        return [Score(float(score(attempt, place))) for place, attempt in enumerate(attempts)]

    trainer.collector = replace(trainer.collector, reward=reward)


def train_trl(name, model, batches, settings, options, folder):
    """On these episodes, and not on its own. Returns the trainer."""
    waiting, current = list(batches), []
    tokenizer = AutoTokenizer.from_pretrained(model, pad_token="<end>", padding_side="left")

    class Replaying(getattr(trl, f"{name}Trainer")):
        def _tokenize_prompts(self, prompts):
            current[:] = waiting.pop(0)
            return [list(each.start.prompt) for each in current], None, {}

        def _generate_single_turn(self, *_, **__):
            responses = [list(each.response) for each in current]
            return (responses, None, None) if name == "GRPO" else responses

    arguments = getattr(trl, f"{name}Config")(
        folder,
        max_steps=len(batches) * settings.epochs,
        num_iterations=settings.epochs,
        per_device_train_batch_size=settings.batch_size,
        num_generations=settings.group_size,
        max_completion_length=settings.max_new_tokens,
        learning_rate=settings.learning_rate,
        temperature=settings.temperature,
        beta=settings.kl_coefficient,
        epsilon=settings.clip_range,
        epsilon_high=settings.clip_range_high,
        lr_scheduler_type="constant",
        disable_dropout=True,
        activation_checkpointing=False,
        use_cpu=True,
        bf16=False,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        **options,
    )
    trainer = Replaying(
        AutoModelForCausalLM.from_pretrained(model),
        reward_funcs=lambda **_: [each.score.total for each in current],
        args=arguments,
        train_dataset=Dataset.from_dict({"prompt": ["a"] * 64}),
        processing_class=tokenizer,
    )
    trainer.train()
    return trainer


SEVERAL_STEPS = {"epochs": 3, "clip_range": 0.02, "clip_range_high": 0.05}


@pytest.mark.parametrize(
    ("name", "settings", "options"),
    [
        ("GRPO", {"temperature": 0.7, "kl_coefficient": 0.5}, {}),
        ("GRPO", SEVERAL_STEPS | {"loss_type": "dr_grpo", "scale_rewards": "batch"},
         {"loss_type": "dr_grpo", "scale_rewards": "batch"}),
        ("GRPO", SEVERAL_STEPS | {"loss_type": "grpo", "ratio": "sequence", "scale_rewards": "none"},
         {"loss_type": "grpo", "importance_sampling_level": "sequence", "scale_rewards": "none"}),
        ("RLOO", SEVERAL_STEPS, {}),
    ],
    ids=["grpo", "dr. grpo with two clips", "gspo", "rloo"],
)  # fmt: skip
def test_the_losses_and_weights_are_trls_on_identical_batches(
    build, awkward_model, tmp_path, name, settings, options
):
    ours, batches, metrics = build(name.lower(), batch_size=12, **settings), [], []
    # TRL pads prompts on the left without positions, which would move a GPT-2's text.
    ours.prompts = [start for start in ours.prompts if len(start.prompt) == 3]
    for _ in range(2):
        metrics.append(ours.iterate())
        batches.append(ours.batch_recorder._episodes)
    theirs = train_trl(name, awkward_model, batches, ours.settings, options, tmp_path)
    for our_name, their_name in (("loss/total", "loss"), ("optimiser/gradient_norm", "grad_norm")):
        logged = torch.tensor([each[their_name] for each in theirs.state.log_history if "loss" in each])
        expected = logged.view(2, -1).mean(dim=1).tolist()
        assert [each[our_name] for each in metrics] == pytest.approx(expected, rel=1e-3, abs=1e-5)
    torch.testing.assert_close(weights(ours.policy.network), weights(theirs.model), atol=1e-4, rtol=0)
    assert ours.settings.epochs == 1 or metrics[0]["policy/clip_fraction"] > 0.05


@pytest.mark.parametrize(("name", "changes"), [("grpo", {}), ("grpo", LORA), ("rloo", {})])
def test_a_shared_prompt_and_a_chunked_head_give_the_plain_paths_loss_and_gradients(
    build, monkeypatch, name, changes
):
    monkeypatch.setattr(output_head, "MOST_LOGITS_KEPT", 8 * 5)
    fast, plain = (build(name, changes, temperature=0.7, epochs=2) for _ in range(2))
    for network in filter(None, (plain.policy.network, plain.policy.frozen)):
        set_fast_paths(network, FastPaths())
    gradients = gradients_of_each_step(fast), gradients_of_each_step(plain)
    for _ in range(2):
        assert fast.iterate() == pytest.approx(plain.iterate(), abs=2e-5)
    torch.testing.assert_close(*gradients, atol=2e-5, rtol=1e-3)


def tokens_through(network):
    """For each pass that is no sampling, its count of tokens and whether it keeps a gradient."""
    passes = []

    def note(_, inputs, options):
        if "packed_attention" in options:
            passes.append((options["input_ids"].numel(), torch.is_grad_enabled()))

    network.transformer.register_forward_pre_hook(note, with_kwargs=True)
    return passes


@pytest.mark.parametrize("name", ["grpo", "rloo"])
def test_an_update_passes_a_batch_once_through_each_model_and_a_prompt_once_for_its_group(build, name):
    trainer = build(name, batch_size=4, max_new_tokens=1)
    score_by(trainer, lambda _, place: place)
    trained, frozen = map(tokens_through, (trainer.policy.network, trainer.policy.frozen))
    trainer.iterate()
    prompt = len(trainer.batch_recorder._episodes[0].start.prompt)
    assert (trained, frozen) == ([(prompt, True)], [(prompt, False)])


@pytest.mark.parametrize("name", ["grpo", "rloo"])
def test_skipping_tied_groups_changes_no_gradient_no_weight_and_no_curve(build, name):
    skipping, plain = (build(name, kl_coefficient=0) for _ in range(2))
    plain.needs_gradient = lambda advantage: True
    gradients = gradients_of_each_step(skipping), gradients_of_each_step(plain)
    passes = tokens_through(skipping.policy.network)
    # One of the two groups is tied, then both are, while Adam still has momentum.
    for score in (lambda _, place: place == 0, lambda *_: 0.7, lambda _, place: place % 2):
        for trainer in (skipping, plain):
            score_by(trainer, score)
        assert skipping.iterate() == pytest.approx(plain.iterate(), abs=1e-5)
    assert [has_gradient for _, has_gradient in passes] == [False, True, False, True]
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-3)
    torch.testing.assert_close(
        *(weights(each.policy.network) for each in (skipping, plain)), atol=2e-5, rtol=0
    )


def test_with_a_kl_penalty_a_tied_group_is_still_pulled_back(build):
    trainer = build("grpo", kl_coefficient=1)
    trainer.iterate()
    score_by(trainer, lambda *_: 1)
    metrics = trainer.iterate()
    assert metrics["reward/tied_groups"] == 1 and metrics["optimiser/gradient_norm"] > 1e-4


def test_tied_groups_are_replaced_and_the_curves_describe_the_first_draw(build):
    once, again = (build("grpo", batch_size=16, resample_tied=rounds) for rounds in (0, 20))
    for trainer in (once, again):  # Only a prompt that begins with a or b gives scores that differ.
        score_by(trainer, lambda attempt, place: place % 2 if attempt.prompt[0] in "ab" else 0)
    (drawn, plain), (trained, metrics) = once.collect(), again.collect()
    useful = [group for group in drawn if group[0].start.row.prompt[0] in "ab"]
    assert 0 < len(useful) < 4
    assert (plain["reward/tied_groups"], plain["reward/mean"]) == (1 - len(useful) / 4, len(useful) / 8)
    assert metrics == plain | {"reward/tied_after_resampling": 0}
    assert len(trained) == 4 and all(group in trained for group in useful)
    assert all([each.score.total for each in group] == [0, 1, 0, 1] for group in trained)


def test_resampling_gives_up_after_its_rounds(build):
    trainer, scored = build("rloo", resample_tied=2), []
    score_by(trainer, lambda attempt, _: scored.append(attempt) or 0)
    assert trainer.iterate()["reward/tied_after_resampling"] == 1
    assert len(scored) == 3 * 8


def test_minibatches_take_each_response_once_an_epoch_and_keep_groups_together(build):
    trainer = build("grpo", batch_size=12, minibatch_size=8, epochs=2)
    steps = trainer.loop.minibatches((0,), together=4)
    assert list(map(len, steps)) == [8, 4, 8, 4]
    assert sorted(steps[0] + steps[1]) == sorted(steps[2] + steps[3]) == list(range(12))
    assert all(len({row // 4 for row in rows}) == len(rows) // 4 for rows in steps)
    gradients, metrics = gradients_of_each_step(trainer), trainer.iterate()
    # The whole batch was measured before the first step moved the policy.
    assert len(gradients) == 4 and metrics["kl/reference"] == 0 < metrics["kl/update"]


@pytest.mark.parametrize(
    ("name", "settings", "ratio_of"),
    [
        ("grpo", {"loss_type": "dr_grpo"}, None),
        ("grpo", {"kl_coefficient": 0}, None),
        ("grpo", {"kl_coefficient": 0, "minibatch_size": 4}, None),
        ("grpo", {"ratio": "sequence", "loss_type": "grpo"}, torch.mean),
        ("rloo", {}, torch.sum),
    ],
    ids=["dr. grpo", "a tied group", "a tied minibatch", "gspo", "rloo"],
)
def test_the_curves_of_an_update_are_means_over_the_trained_tokens_in_every_variant(
    build, monkeypatch, name, settings, ratio_of
):
    trainer, score = build(name, epochs=2, clip_range=0.01, **settings), RolloutScorer.score
    score_by(trainer, lambda _, place: place == 0)
    kls, clipped = [], []

    def note(scorer, rows):
        now, rollout = score(scorer, rows), scorer.rollout
        changes = now.logprobs.detach() - rollout.logprobs[rows]
        responses = [change[mask] for change, mask in zip(changes, rollout.loss_mask[rows], strict=True)]
        tokens = torch.cat(responses)
        ratios = torch.cat([ratio_of(each).expand_as(each) for each in responses]) if ratio_of else tokens
        kls.append((tokens.exp() - 1 - tokens).mean().item())
        clipped.append(((ratios.exp() - 1).abs() > 0.01).float().mean().item())
        return now

    monkeypatch.setattr(RolloutScorer, "score", note)
    metrics = trainer.iterate()
    assert len(kls) == 2 and clipped[1] > 0
    assert metrics["kl/update"] == pytest.approx(sum(kls) / 2, rel=1e-3)
    assert metrics["policy/clip_fraction"] == pytest.approx(sum(clipped) / 2)


def test_rounding_between_two_passes_leaves_rloos_one_step_alone(build, monkeypatch):
    """In 16 bits, a response's log-probability can differ by 0.2 in a pass beside other responses."""
    exact, rounded = (build("rloo", {"training.gradient_accumulation": 2}) for _ in range(2))
    gradients = gradients_of_each_step(exact), gradients_of_each_step(rounded)
    exact.iterate()
    measure_all = RolloutScorer.measure_all

    def round_otherwise(scorer, for_one_step):
        rollout = measure_all(scorer, for_one_step)
        rollout.logprobs[:, 0] -= 0.3
        rollout.reference_logprobs[:, 0] -= 0.3
        return rollout

    monkeypatch.setattr(RolloutScorer, "measure_all", round_otherwise)
    assert rounded.iterate()["optimiser/gradient_norm"] > 0
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize(
    ("settings", "factor"),
    [({"kl_target": 6}, math.exp(-0.2)), ({"kl_target": 1e-9}, math.exp(0.2)), ({}, 1)],
)
def test_beta_moves_towards_a_kl_target_if_there_is_one(build, settings, factor):
    trainer = build("grpo", kl_horizon=8, **settings)
    _, second, third = (trainer.iterate()["kl/coefficient"] for _ in range(3))
    assert third / second == pytest.approx(factor)


@pytest.mark.parametrize(("name", "changes"), [("grpo", {}), ("rloo", LORA)])
def test_three_and_three_updates_equal_six_with_every_variant_on(build, tmp_path, name, changes):
    settings = {"kl_target": 0.01, "kl_horizon": 16, "resample_tied": 2, "epochs": 2, "minibatch_size": 4}
    unbroken, resumed = (build(name, changes, **settings) for _ in range(2))
    for _ in range(3):
        unbroken.iterate()
    unbroken.save(0, tmp_path)
    resumed.restore(0, Checkpoint(tmp_path, 3, {}))
    assert resumed.beta != resumed.settings.kl_coefficient
    assert [resumed.iterate() for _ in range(3)] == [unbroken.iterate() for _ in range(3)]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"clip_range_high": 0.28}, "every probability ratio is 1"),
        ({"ratio": "sequence"}, "every probability ratio is 1"),
        ({"kl_target": 3, "kl_coefficient": 0}, "the KL target is not used"),
        ({"ratio": "sequence", "minibatch_size": 4, "kl_target": 3}, None),
    ],
)
def test_a_setting_that_can_have_no_effect_is_named(build, settings, words):
    notices = set(build("grpo", **settings).notices) - set(build("grpo").notices)
    assert words in " ".join(notices) if words else not notices
