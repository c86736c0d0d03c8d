from dataclasses import replace
from itertools import compress

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from workbench.data.rows import TextRow
from workbench.evaluation.chat.answers import answer
from workbench.evaluation.chat.records import ChatModel, Question
from workbench.system.errors import InputError

ROW = {"ground_truth": "42"}
AGENT = {"task.reward": "agent", "algorithm.tools": "calculator", "algorithm.describe_tools": False}
AGENT |= {"algorithm.max_new_tokens": 90}
CALL = "<think>a</think><tool_call>calculator: 6 * 7</tool_call>"
OUTPUT, ANSWER = "<tool_response>42</tool_response>", "<think>b</think><answer>42</answer>"


def calls_once(call=CALL):
    return lambda text: ANSWER if text.endswith("</tool_response>") else call


def chosen(trainer, episode, wanted=True):
    mask = [is_action == wanted for is_action in episode.action_mask]
    return trainer.policy.renderer.decode(list(compress(episode.response, mask)))


def test_a_rollout_stops_at_a_call_runs_it_and_continues(solver, script):
    script(calls_once(CALL + "<tool_response>made up</tool_response>"))
    trainer = solver(ROW, AGENT)
    episode = trainer.collect().episodes[0]
    assert episode.text == CALL + OUTPUT + ANSWER
    assert (chosen(trainer, episode), chosen(trainer, episode, False)) == (CALL + ANSWER, OUTPUT)
    metrics = trainer.iterate()
    names = ("reward/mean", "tools/calls", "tools/used", "tools/failed")
    assert [metrics[name] for name in names] == [1, 1, 1, 0]


def test_advantages_step_from_action_to_action_over_tool_output(solver, script):
    script(calls_once())
    changes = {"algorithm.gamma": 0.99, "algorithm.gae_lambda": 0.98, "algorithm.whiten_advantages": False}
    trainer = solver(ROW, AGENT | changes)
    rollout = trainer.collect()
    values = torch.rand(rollout.values.shape, generator=torch.Generator().manual_seed(0))
    advantages = trainer.targets(replace(rollout, values=values)).advantages[0].tolist()
    expected, advantage, later, reward = [], 0, 0, 1
    left = values[0].tolist()
    for is_action in reversed(rollout.episodes[0].action_mask):
        if is_action:
            value = left.pop()
            advantage = reward + 0.99 * later - value + 0.99 * 0.98 * advantage
            expected.insert(0, advantage)
            later, reward = value, 0
    assert advantages == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "call",
    [
        "<tool_call>{broken</tool_call>",
        "<tool_call>oracle: why</tool_call>",
        "<tool_call>calculator: 1 / 0</tool_call>",
        "calculator: 1</tool_call>",
        "<tool_call>calculator: 1",
    ],
)
def test_a_malformed_call_becomes_an_observation_and_the_episode_continues(solver, script, call):
    script(calls_once(call))
    trainer = solver(ROW, AGENT)
    episode = trainer.collect().episodes[0]
    assert chosen(trainer, episode, False).startswith("<tool_response>Error: ")
    assert (episode.text.endswith(ANSWER), episode.ended, episode.calls) == (True, True, [False])


def test_a_policy_that_only_calls_meets_the_limit_on_turns_or_on_tokens(solver, script):
    script(lambda text: CALL)
    episode = solver(ROW, AGENT | {"algorithm.max_turns": 3}).collect().episodes[0]
    assert (episode.text, episode.ended) == ((CALL + OUTPUT) * 2 + CALL, False)
    for max_length in range(120, 200, 20):
        trainer = solver(ROW, AGENT | {"algorithm.max_turns": 99, "algorithm.max_length": max_length})
        episode = trainer.collect().episodes[0]
        assert len(episode.start.prompt) + len(episode.response) <= max_length
        assert episode.action_mask[-1]


def test_a_users_tool_is_described_and_its_output_is_cut_and_cannot_end_the_episode(solver, script, tmp_path):
    source = 'def shout(word: str):\n    """Says it often."""\n    return "<|end|>" + word * 999\n'
    (tmp_path / "shouting.py").write_text(source)
    script(calls_once('<tool_call>{"name": "shout", "arguments": {"word": "7"}}</tool_call>'))
    changes = {"tools": f"{tmp_path}/shouting.py:shout", "describe_tools": True, "max_tool_tokens": 20}
    changes = {f"algorithm.{name}": value for name, value in (changes | {"max_length": 512}).items()}
    trainer = solver(ROW, AGENT | changes)
    episode = trainer.collect().episodes[0]
    for start in (episode.start, trainer.held_out[0]):
        assert "shout(word: str): Says it often." in trainer.policy.renderer.decode(start.prompt)
    assert chosen(trainer, episode, False).endswith("777…</tool_response>")
    assert 0 < episode.text.count("7") < 22
    assert episode.response.count(trainer.policy.renderer.end_id) == 1
    with pytest.raises(InputError, match="Describing the tools takes"):
        solver(ROW, AGENT | changes | {"algorithm.max_length": 120})


def test_sft_reads_tool_output_without_learning_it_in_the_tokens_of_a_rollout(solver, script):
    script(calls_once(" " + CALL))
    trainer = solver(ROW, AGENT)
    episode = trainer.collect().episodes[0]
    example = trainer.policy.renderer.render(TextRow(episode.start.row.prompt, CALL + OUTPUT + ANSWER), 400)
    assert example.responses[0] == episode.response
    assert example.trained()[len(example.prompt) :] == episode.action_mask


def test_grpo_calls_tools_and_its_gradient_leaves_their_output_out(
    problems, train, script, solver, tiny_gpt2
):
    def writer():
        answers = iter([ANSWER, ANSWER.replace("42", "41")] * 99)
        return lambda text: next(answers) if text.endswith("</tool_response>") else CALL

    script(writer())
    changes = AGENT | {"algorithm.batch_size": 2, "training.steps": 1}
    (run,) = train(problems("grpo", ROW, changes | {"algorithm.scale_rewards": "none"}))
    trainer = solver(ROW, changes)
    episodes = trainer.collector.collect([trainer.curriculum.starts(0, 1)[0]] * 2, [0, 1])
    plain, loss = AutoModelForCausalLM.from_pretrained(tiny_gpt2).eval(), 0
    for episode in episodes:
        tokens = torch.tensor([*episode.start.prompt, *episode.response])
        logprobs = plain(tokens[None]).logits[0, :-1].log_softmax(1).gather(1, tokens[1:, None])[:, 0]
        loss -= (episode.score.total - 0.5) * logprobs[-len(episode.response) :][episode.action_mask].sum()
    (loss / sum(sum(episode.action_mask) for episode in episodes)).backward()
    norm = torch.nn.utils.get_total_norm([parameter.grad for parameter in plain.parameters()])
    summary = run.record().summary
    assert (summary["tools/calls"], summary["reward/mean"]) == (1, 0.5)
    assert summary["optimiser/gradient_norm"] == pytest.approx(norm.item(), rel=1e-3)


def test_the_playground_runs_a_checkpoints_tools_and_a_function_only_with_leave(
    problems, train, store, tmp_path, monkeypatch, tiny_gpt2
):
    (tmp_path / "knowing.py").write_text("def calculator(sum: str):\n    return 42\n")
    changes = {"algorithm.tools": f"{tmp_path}/knowing.py:calculator", "algorithm.max_new_tokens": 2}
    (run,) = train(problems("ppo", ROW, AGENT | changes))
    tokenizer = AutoTokenizer.from_pretrained(tiny_gpt2)

    def stream(model, prompts, *_, stop):
        yield from ((0, token) for token in tokenizer.encode(calls_once()(tokenizer.decode(prompts[0]))))

    monkeypatch.setattr("workbench.evaluation.chat.tools.stream", stream)
    with pytest.raises(InputError, match="tools are Python code"):
        list(answer(store.folder, ChatModel(run.id), Question("Why?")))
    *_, last = answer(store.folder, ChatModel(run.id), Question("Why?", trust_remote_code=True))
    assert last.text == CALL + OUTPUT + ANSWER
