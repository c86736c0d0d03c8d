"""Evaluating a policy on held-out prompts: always from the bare prompt, whatever it was trained from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from statistics import fmean, stdev
from typing import cast

from workbench.data.rows import prompt_text
from workbench.data.solutions.demonstrations import difficulty
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.language.episodes import Episode, Problem, Start
from workbench.language.generation.rollouts import Collector, tool_metrics
from workbench.language.trainers.policy import Policy
from workbench.models.logprobs import measure_drift
from workbench.models.rendering import Example
from workbench.models.sampling import Decoding, Seed, row_seeds
from workbench.rewards.loading import load_reward
from workbench.rewards.manager import examined
from workbench.rewards.scores import accuracy, mean_parts
from workbench.runs.behaviour.samples import Sample
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Context, Evaluation

_SAMPLES_KEPT = 8
_RESPONSES_FOR_KL = 32
_MOST_DIFFICULTIES = 12
_NEED_NO_TOOLS = ("numeric", "qa", "code", "by-source")


def evaluate_policy(
    collector: Collector, starts: Sequence[Start], experiment: LanguageExperiment, seed: Seed
) -> Evaluation:
    """One response to each prompt, from the same random numbers at every evaluation."""
    greedy = getattr(experiment.algorithm, "greedy_evaluation", False)
    decoding = replace(collector.decoding, temperature=0) if greedy else collector.decoding
    seeds = row_seeds(seed, len(starts))
    episodes = replace(collector, decoding=decoding, loss_mask=None).collect(starts, seeds)
    scores = [episode.score for episode in episodes]
    totals = [score.total for score in scores]
    metrics = {
        "eval/reward": fmean(totals),
        "eval/kl": _kl(collector, episodes[:_RESPONSES_FOR_KL]),
        "eval/response_length": fmean(sum(episode.action_mask) for episode in episodes),
        "eval/response_ended": fmean(episode.ended for episode in episodes),
    }
    metrics |= (
        mean_parts(scores, "eval/reward/") | _accuracies(episodes) | tool_metrics(episodes, "eval/tools/")
    )
    if len(totals) > 1:
        metrics["eval/reward_error"] = stdev(totals) / sqrt(len(totals))
    kept = {*range(len(episodes))[:_SAMPLES_KEPT], *examined(experiment.task.reward, scores)}
    return Evaluation(metrics, [_sample(episodes[place]) for place in sorted(kept)])


def solving_metrics(policy: Policy, examples: Sequence[Example], context: Context) -> Metrics:
    """For a model that learns by imitation: its greedy answers' accuracy, where the reward can check one."""
    task = cast(LanguageExperiment, context.experiment).task
    verifiers = [part for part in task.reward if part.kind in _NEED_NO_TOOLS]
    if not (verifiers and task.problem_kind()):
        return {}
    longest = 2 * max(len(example.responses[0]) for example in examples)
    decoding = Decoding(longest, policy.renderer.stop_ids, 0, policy.max_length)
    starts = [Start(cast(Problem, example.row), example.prompt) for example in examples]
    collector = Collector(policy, decoding, load_reward(verifiers, context.store))
    episodes = collector.collect(starts, row_seeds(0, len(starts)))
    return _accuracies(episodes) | {"eval/reward": fmean(episode.score.total for episode in episodes)}


def _kl(collector: Collector, episodes: Sequence[Episode]) -> float:
    policy = collector.policy
    with policy.autocast():
        drift = measure_drift(
            policy.network,
            policy.reference,
            [episode.start.prompt for episode in episodes],
            [episode.response for episode in episodes],
            collector.decoding.temperature,
            action_masks=[episode.action_mask for episode in episodes],
        )
    return fmean(drift.kl)


def _accuracies(episodes: Sequence[Episode]) -> Metrics:
    """Of all the problems, and of each difficulty where there are a few."""
    levels = defaultdict(list)
    for episode in episodes:
        if level := difficulty(episode.start.row):
            levels[f"eval/accuracy/{level}"].append(episode.score)
    groups = {"eval/accuracy": [episode.score for episode in episodes]}
    if 1 < len(levels) <= _MOST_DIFFICULTIES:
        groups |= sorted(levels.items())
    return {name: share for name, scores in groups.items() if (share := accuracy(scores)) is not None}


def _sample(episode: Episode) -> Sample:
    score = episode.score
    return Sample(
        prompt=prompt_text(episode.start.row.prompt),
        response=episode.text,
        scores={"reward": score.total, **score.parts},
        note=score.note,
        source=score.source,
    )
