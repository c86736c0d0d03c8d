"""What PPO and GRPO record is what they trained on, and recording it changes nothing."""

import random

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from workbench.language.episodes import Reply, ShuffledPrompts, Start
from workbench.runs.behaviour.batch_log import batches_file, read_nearest


def recorded(run, step):
    batch = read_nearest(batches_file(run), step).batch
    assert batch.step == step
    return batch


def column(pick, quantity):
    return np.float32(pick.texts[0].values(quantity))


def tokens_of(pick, tokenizer):
    words = [piece.strip() for span in pick.texts[0].spans for piece in span.pieces]
    return tokenizer.encode(pick.prompt), tokenizer.convert_tokens_to_ids(words)


def test_ppo_records_to_the_bit_the_numbers_that_entered_its_loss(train, online, monkeypatch):
    from workbench.language.algorithms import ppo

    seen = {"advantage": [], "value": []}
    surrogate, value_loss = ppo.clipped_surrogate, ppo.clipped_value_loss

    def spy_on_policy(ratios, advantages, clip_range):
        seen["advantage"].append(advantages.numpy().tobytes())
        return surrogate(ratios, advantages, clip_range)

    def spy_on_critic(values, old_values, *others):
        seen["value"].append(old_values.numpy().tobytes())
        return value_loss(values, old_values, *others)

    monkeypatch.setattr(ppo, "clipped_surrogate", spy_on_policy)
    monkeypatch.setattr(ppo, "clipped_value_loss", spy_on_critic)
    (run,) = train(online("ppo", {"algorithm.epochs": 1, "algorithm.minibatch_size": 8}))
    for step in (2, 3):
        batch = recorded(run, step)
        assert [pick.rank for pick in batch.picks] == ["best", "typical", "worst"]
        ordered = sorted(batch.scores, reverse=True)
        assert [pick.score for pick in batch.picks] == [ordered[0], ordered[4], ordered[7]]
        assert np.mean(batch.scores) == pytest.approx(run.curves()["reward/mean"].values[step - 1])
        for pick in batch.picks:
            for quantity, passes in seen.items():
                assert column(pick, quantity).any()
                assert column(pick, quantity).tobytes() in passes[step - 1]


def test_grpo_records_the_advantages_that_it_trained_on(train, online, monkeypatch):
    from workbench.language.algorithms.grpo import Grpo

    seen, losses = [], Grpo.losses

    def spy(self, now, rollout, advantages):
        responses = [rollout.episodes[row].response for row in now.rows]
        seen.append(list(zip(responses, advantages[:, 0].tolist(), strict=True)))
        return losses(self, now, rollout, advantages)

    monkeypatch.setattr(Grpo, "losses", spy)
    (run,) = train(online("grpo"))
    tokenizer = AutoTokenizer.from_pretrained(run.experiment().task.model)
    picks = [(step, pick) for step in (1, 2, 3) for pick in recorded(run, step).picks]
    assert any(column(pick, "advantage").any() for _, pick in picks)
    for step, pick in picks:
        (advantage,) = set(column(pick, "advantage").tolist())
        assert (tokens_of(pick, tokenizer)[1], advantage) in seen[step - 1]


@pytest.mark.parametrize("algorithm", ["ppo", "grpo"])
def test_token_numbers_are_those_of_the_policy_just_before_that_update(
    train, online, awkward_model, algorithm
):
    (run,) = train(online(algorithm, {"training.eval_every": 2, "training.keep_checkpoints": 5}))
    policy = AutoModelForCausalLM.from_pretrained(run.checkpoints().find("2").path)
    reference = AutoModelForCausalLM.from_pretrained(awkward_model)
    for pick in recorded(run, 3).picks:
        prompt, response = tokens_of(pick, AutoTokenizer.from_pretrained(awkward_model))
        with torch.no_grad():
            ours, theirs = (
                torch.distributions.Categorical(
                    logits=model(torch.tensor([prompt + response])).logits[0, len(prompt) - 1 : -1]
                )
                for model in (policy, reference)
            )
        expected = {
            "logprob": ours.log_prob(torch.tensor(response)),
            "entropy": ours.entropy(),
            "kl": torch.distributions.kl_divergence(ours, theirs),
        }
        assert expected["kl"].sum() > 1e-4
        for quantity, values in expected.items():
            assert column(pick, quantity) == pytest.approx(values.numpy(), abs=1e-5), quantity


@pytest.mark.parametrize("algorithm", ["ppo", "grpo"])
def test_recording_changes_no_metric_and_no_weight(train, online, algorithm):
    changes = {"training.steps": 11, "algorithm.batch_size": 32, "algorithm.max_new_tokens": 3}
    on, off = (
        train(online(algorithm, changes | {"training.record_megabytes": limit}))[0] for limit in (20, 0)
    )
    assert {sample.step for sample in on.samples()} == {0, 10, 11}
    assert not batches_file(off).exists()
    for name, curve in off.curves().items():
        assert np.array_equal(curve.values, on.curves()[name].values), name
    weights = [(run.checkpoints().find().path / "model.safetensors").read_bytes() for run in (on, off)]
    assert weights[0] == weights[1]


def test_a_followed_prompt_gets_the_answer_that_an_evaluation_would_give(ppo):
    trainer = ppo()
    (evaluation,) = trainer.evaluate([0], final=False)
    answers = trainer.batch_recorder.answers()
    assert answers == list(evaluation.samples[: len(answers)]) != []


def test_recording_never_calls_a_function_of_the_user(ppo, tmp_path):
    (tmp_path / "dice_reward.py").write_text(
        "import random\ndef score(prompt, response): return random.random()"
    )
    trainer = ppo({"task.reward": [{"kind": "function", "function": f"{tmp_path}/dice_reward.py:score"}]})
    before = random.getstate()
    assert all(not answer.scores for answer in trainer.batch_recorder.answers())
    assert random.getstate() == before


def test_given_tool_and_masked_tokens_are_set_apart_and_numbers_stay_with_their_tokens(ppo):
    class Echo:
        def is_call(self, turn):
            return len(turn) == 2

        def answer(self, start, turn, calls_so_far):
            return None if calls_so_far else Reply([5, 6])

    starts = [Start(each.row, each.prompt, given=[1, 2]) for each in ppo().prompts]
    trainer = ppo(
        curriculum=ShuffledPrompts(starts, 0),
        tools=Echo(),
        loss_mask=lambda episode: [place != 2 for place in range(len(episode.response))],
    )
    rollout = trainer.collect()
    trainer.batch_recorder.see(rollout, trainer.targets(rollout))
    pick = next(pick for pick in trainer.batch_recorder.batch(1).picks if len(pick.texts[0].spans) == 5)
    spans = pick.texts[0].spans
    assert [span.role for span in spans] == ["demonstration", "masked", "trained", "tool", "trained"]
    assert [(span.pieces, span.values) for span in spans[::3]] == [([" good bad"], {}), ([" c d"], {})]
    place = next(at for at, each in enumerate(rollout.episodes) if each.start.row.number == pick.row)
    assert np.array_equal(column(pick, "logprob"), rollout.logprobs[place][rollout.action_mask[place]])
    assert spans[4].values["logprob"][0] == rollout.logprobs[place, 2]


def test_the_reward_managers_examined_samples_are_recorded_with_their_source(ppo, write_rows):
    rows = [
        {"prompt": f"a {'b ' * size}", "data_source": source, "ground_truth": "1"}
        for size, source in enumerate(["gsm8k", "hotpotqa"] * 6)
    ]
    trainer = ppo({"task.dataset": write_rows(rows), "task.reward": [{"kind": "by-source", "examine": 8}]})
    trainer.iterate()
    picks = trainer.batch_recorder.batch(1).picks
    assert [pick.rank for pick in picks][3:] == ["examined"] * 5
    assert {pick.source for pick in picks} == {"gsm8k", "hotpotqa"}
    assert all(pick.note and pick.correct is False for pick in picks)
