import math
from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM

from workbench.experiment.validation import validate
from workbench.language.episodes import Reply, ShuffledPrompts
from workbench.language.trainers.rollout import Rollout
from workbench.rewards.scores import Score
from workbench.runs.checkpoints.store import Checkpoint
from workbench.system.errors import InputError

END, GOOD, BAD, A, CALL = 0, 1, 2, 3, 7
LORA = {"training.lora": True, "training.lora_rank": 2}


def parameters(trainer):
    every = (*trainer.policy.network.parameters(), *trainer.value_head.parameters())
    return torch.cat([parameter.detach().flatten() for parameter in every])


@pytest.mark.parametrize(
    "changes",
    [
        {},
        LORA,
        {"algorithm.temperature": 0.7, "training.gradient_checkpointing": True},
        {"training.precision": "bf16"},
    ],
    ids=["full", "lora", "cool and checkpointed", "bf16"],
)
def test_the_first_ratio_is_one_and_the_first_kl_is_zero(ppo, changes):
    trainer = ppo({"algorithm.epochs": 1} | changes)
    first = trainer.iterate()
    assert first["kl/reference"] == first["policy/clip_fraction"] == 0
    assert first["kl/update"] == pytest.approx(0, abs=1e-6)
    assert first["reward/penalised"] == first["reward/mean"]
    assert trainer.iterate()["kl/reference"] > 0


def test_a_rollout_holds_the_plain_models_log_probabilities_and_ignores_its_sampling_settings(
    ppo, awkward_model
):
    rollout = ppo({"algorithm.temperature": 0.7, "algorithm.batch_size": 32}).collect()
    plain = AutoModelForCausalLM.from_pretrained(awkward_model).eval()
    for row, episode in enumerate(rollout.episodes):
        logits = plain(torch.tensor([[*episode.start.prompt, *episode.response]])).logits[0] / 0.7
        steps = torch.distributions.Categorical(logits=logits[len(episode.start.prompt) - 1 : -1].detach())
        kept = rollout.action_mask[row]
        torch.testing.assert_close(
            rollout.logprobs[row, kept], steps.log_prob(torch.tensor(episode.response))
        )
        torch.testing.assert_close(rollout.entropy[row, kept], steps.entropy())
    assert len({token for episode in rollout.episodes for token in episode.response}) == 8
    assert min(len(episode.response) for episode in rollout.episodes) < 6


def test_the_end_token_is_trained_though_it_is_also_the_padding(ppo):
    rollout = ppo({"algorithm.batch_size": 16, "algorithm.unfinished_penalty": 5}).collect()
    assert {episode.ended for episode in rollout.episodes} == {True, False}
    for episode, trained in zip(rollout.episodes, rollout.loss_mask, strict=True):
        assert episode.ended == (episode.response[-1] == END)
        assert trained.sum() == len(episode.response)
        assert episode.score.total == ("good" in episode.text) - (0 if episode.ended else 5)


def test_advantages_and_returns_equal_hand_computed_ones(ppo):
    trainer = ppo(
        {"algorithm.kl_coefficient": 0.5, "algorithm.gae_lambda": 0.5, "algorithm.whiten_advantages": False}
    )
    episode = trainer.collect().episodes[0]
    mask = torch.tensor([[True, True, True], [True, False, False]])
    logprobs, values = torch.tensor([[[-1.0, -1, -2], [-3, 0, 0]], [[1, 2, 3], [4, 0, 0]]])
    episodes = [replace(episode, score=Score(total)) for total in (10, 6)]
    targets = trainer.targets(Rollout(episodes, mask, mask, logprobs, -2.0 * mask, values, values, values))
    # Rewards are -0.5, -0.5, 10, so the deltas are 0.5, 0.5, 7. The second response's are 6.5 and 2.5.
    assert targets.advantages[mask].tolist() == [2.5, 4, 7, 2.5]
    assert targets.returns[mask].tolist() == [3.5, 6, 10, 6.5]


def test_the_loss_is_the_clipped_objective_averaged_over_trained_tokens(ppo):
    trainer = ppo({"algorithm.epochs": 1, "algorithm.value_coef": 0.5})
    rollout = trainer.collect()
    ones = torch.ones_like(rollout.values)
    # Every ratio is now 2, and the value of 0 lies 1 above its old one.
    rollout = replace(rollout, logprobs=rollout.logprobs - math.log(2), values=-ones)
    metrics = trainer.improve(rollout, replace(trainer.targets(rollout), advantages=ones, returns=2 * ones))
    assert metrics["loss/policy"] == pytest.approx(-1.2)
    assert metrics["loss/value"] == pytest.approx(0.5 * (2 + 0.8) ** 2)
    assert metrics["loss/total"] == pytest.approx(-1.2 + 0.5 * 3.92)
    assert metrics["policy/clip_fraction"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("changes", "factor"),
    [
        ({"algorithm.kl_target": 6}, math.exp(-0.2)),
        ({"algorithm.kl_target": 1e-9}, math.exp(0.2)),
        ({"algorithm.kl_control": "fixed"}, 1),
    ],
)
def test_beta_moves_towards_the_kl_target_unless_it_is_fixed(ppo, changes, factor):
    trainer = ppo({"algorithm.kl_horizon": 8} | changes)
    _, second, third = (trainer.iterate()["kl/coefficient"] for _ in range(3))
    assert third / second == pytest.approx(factor)


def test_the_pass_that_measures_a_batch_also_serves_its_first_step(ppo):
    results = []
    for parts in (1, 2):
        trainer, passes = ppo({"training.gradient_accumulation": parts}), []
        trainer.policy.network.lm_head.register_forward_hook(lambda *_, seen=passes: seen.append(1))
        results.append((trainer.iterate(), len(passes)))
    (kept, few), (plain, many) = results
    assert kept == pytest.approx(plain, abs=1e-5)
    # Two epochs take two passes, and in halves they take four, after two that measure.
    assert many - few == 4


def test_a_last_minibatch_of_one_response_stays_finite(ppo):
    changes = {
        "batch_size": 9,
        "minibatch_size": 8,
        "max_new_tokens": 1,
        "whiten_scores": True,
        "kl_penalty": "full",
    }
    trainer = ppo({f"algorithm.{name}": value for name, value in changes.items()})
    assert all(map(math.isfinite, trainer.iterate().values()))
    assert parameters(trainer).isfinite().all()


@pytest.mark.parametrize("changes", [{}, LORA], ids=["full", "lora"])
def test_five_and_five_updates_equal_ten_with_value_head_and_kl_coefficient(ppo, tmp_path, changes):
    changes = changes | {"algorithm.minibatch_size": 4, "algorithm.kl_horizon": 16}
    unbroken = ppo(changes)
    for _ in range(5):
        unbroken.iterate()
    unbroken.save(0, tmp_path)
    resumed = ppo(changes)
    resumed.restore(0, Checkpoint(tmp_path, 2, {}))
    assert [resumed.iterate() for _ in range(5)] == [unbroken.iterate() for _ in range(5)]
    assert torch.equal(parameters(resumed), parameters(unbroken))
    assert resumed.beta != 0.2
    assert resumed.value_head.weight.any()


class Echo:
    """A tool that answers the word "call" with "bad bad", at most twice."""

    def is_call(self, turn):
        return turn[-1] == CALL

    def answer(self, start, turn, calls_so_far):
        return Reply([BAD, BAD]) if calls_so_far < 2 else None


def test_tool_output_is_context_but_no_action(ppo, awkward_model):
    trainer = ppo({"algorithm.batch_size": 32}, tools=Echo())
    rollout = trainer.collect()
    plain = AutoModelForCausalLM.from_pretrained(awkward_model).eval()
    calls = [episode.action_mask.count(False) // 2 for episode in rollout.episodes]
    assert set(calls) == {0, 1, 2}
    episode = rollout.episodes[row := calls.index(2)]
    call = episode.response.index(CALL)
    assert episode.response[call + 1 : call + 3] == [BAD, BAD]
    assert episode.action_mask[call : call + 4] == [True, False, False, True]
    tokens = torch.tensor([*episode.start.prompt, *episode.response])
    logprobs = plain(tokens[None]).logits[0, :-1].log_softmax(1).gather(1, tokens[1:, None])[:, 0]
    expected = logprobs[-len(episode.response) :][episode.action_mask].detach()
    torch.testing.assert_close(rollout.logprobs[row, rollout.action_mask[row]], expected)
    assert math.isfinite(trainer.iterate()["loss/total"])


class Hinting(ShuffledPrompts):
    """Supplies the word "good", and counts the episodes that it has seen."""

    seen = 0

    def starts(self, update, count):
        return [replace(start, given=[GOOD]) for start in super().starts(update, count)]

    def observe(self, episodes):
        self.seen += len(episodes)
        return {"curriculum/seen": self.seen}

    def state(self):
        return {"seen": self.seen}

    def restore(self, state):
        self.seen = state["seen"]


def test_a_curriculum_starts_responses_in_training_but_not_in_evaluation(ppo, tmp_path):
    prompts = ppo().prompts
    trainer, later = ppo(curriculum=Hinting(prompts, 0)), ppo(curriculum=Hinting(prompts, 0))
    assert not any(episode.action_mask[0] for episode in trainer.collect().episodes)
    metrics = trainer.iterate()
    assert (metrics["reward/mean"], metrics["curriculum/seen"]) == (1, 8)
    assert trainer.evaluate([0], False)[0].metrics["eval/reward"] < 1
    trainer.save(0, tmp_path)
    later.restore(0, Checkpoint(tmp_path, 1, {}))
    assert later.iterate()["curriculum/seen"] == 16


def test_actions_outside_the_loss_mask_carry_reward_but_get_no_gradient(ppo):
    def update(outside):
        trainer = ppo(loss_mask=lambda episode: [token != A for token in episode.response])
        rollout = trainer.collect()
        targets, masked = trainer.targets(rollout), rollout.action_mask & ~rollout.loss_mask
        assert targets.returns[masked].any()
        trainer.improve(rollout, replace(targets, advantages=targets.advantages + outside * masked))
        return parameters(trainer)

    assert torch.equal(update(0), update(100))
    untrained = ppo(loss_mask=lambda episode: [False] * len(episode.response))
    before = parameters(untrained)
    assert "loss/total" not in untrained.iterate()
    assert torch.equal(before, parameters(untrained))


def test_every_prompt_comes_once_before_any_comes_again():
    order = ShuffledPrompts(range(5), seed=0)
    drawn = [start for update in range(5) for start in order.starts(update, 3)]
    assert [sorted(drawn[start : start + 5]) for start in (0, 5, 10)] == [[0, 1, 2, 3, 4]] * 3
    assert drawn[:5] != drawn[5:10]


@pytest.mark.parametrize(
    ("algorithm", "setting", "value"),
    [("ppo", "max_new_tokens", 24), ("ppo", "kl_coefficient", 0), ("grpo", "batch_size", 6)],
)
def test_settings_that_cannot_work_together_are_refused(online, algorithm, setting, value):
    with pytest.raises(InputError) as refusal:
        validate(online(algorithm, {f"algorithm.{setting}": value}))
    assert refusal.value.problems[0].setting == f"algorithm.{setting}"
