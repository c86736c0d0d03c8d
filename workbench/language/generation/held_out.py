"""Evaluating a policy on held-out prompts: always from the bare prompt, whatever it was trained from."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev

from workbench.analysis.accuracy import accuracy_metrics
from workbench.data.rows import prompt_text
from workbench.data.solutions.demonstrations import difficulty
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.context import LanguageContext
from workbench.language.episodes import Episode, Start
from workbench.language.examples import bare_starts
from workbench.language.generation.diversity import empty_share, same_answer_share
from workbench.language.generation.rollouts import Collector, tool_metrics
from workbench.language.trainers.policy import Policy
from workbench.models.rendering import Example
from workbench.models.sampling import Decoding, Seed, row_seeds
from workbench.rewards.loading import load_reward
from workbench.rewards.manager import examined
from workbench.rewards.scores import mean_parts
from workbench.runs.behaviour.samples import Sample
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Evaluation

_SAMPLES_KEPT = 8
_RESPONSES_FOR_KL = 32
_MOST_DIFFICULTIES = 12
_NEED_NO_TOOLS = ("numeric", "math", "choice", "qa", "code", "by-source")


def evaluate_policy(
    collector: Collector, starts: Sequence[Start], context: LanguageContext[OnlineAlgorithm], seed: Seed
) -> Evaluation:
    """One response to each prompt, from the same random numbers at every evaluation."""
    evaluator = collector.for_evaluation(context.settings.greedy_evaluation)
    episodes = evaluator.collect(starts, row_seeds(seed, len(starts)))
    scores = [episode.score for episode in episodes]
    totals = [score.total for score in scores]
    metrics = {
        "eval/reward": fmean(totals),
        "eval/kl": fmean(collector.kl(episodes[:_RESPONSES_FOR_KL])),
        "eval/response_length": fmean(sum(episode.action_mask) for episode in episodes),
        "eval/response_ended": fmean(episode.ended for episode in episodes),
        "eval/response_empty": empty_share(episodes),
    }
    if (same := same_answer_share(episodes)) is not None:
        metrics["eval/same_answer"] = same
    metrics |= mean_parts(scores, "eval/reward/") | _accuracies(episodes)
    metrics |= tool_metrics(episodes, "eval/tools/")
    if len(totals) > 1:
        metrics["eval/reward_error"] = stdev(totals) / sqrt(len(totals))
    kept = {*range(len(episodes))[:_SAMPLES_KEPT], *examined(context.experiment.task.reward, scores)}
    return Evaluation(metrics, [_sample(episodes[place]) for place in sorted(kept)])


def solving_metrics(policy: Policy, examples: Sequence[Example], context: LanguageContext) -> Metrics:
    """For a model that learns by imitation: its greedy answers' accuracy, where the reward can check one."""
    task = context.experiment.task
    verifiers = [part for part in task.reward if part.kind in _NEED_NO_TOOLS]
    if not (verifiers and task.problem_kind()):
        return {}
    longest = 2 * max(len(example.responses[0]) for example in examples)
    decoding = Decoding(longest, policy.renderer.stop_ids, 0, policy.max_length)
    starts = bare_starts(examples)
    collector = Collector(policy, decoding, load_reward(verifiers, context.store))
    episodes = collector.collect(starts, row_seeds(0, len(starts)))
    return _accuracies(episodes) | {"eval/reward": fmean(episode.score.total for episode in episodes)}


def _accuracies(episodes: Sequence[Episode]) -> Metrics:
    """Of all the problems, and of each difficulty where there are a few."""
    judged = [episode for episode in episodes if episode.score.correct is not None]
    levels = defaultdict(list)
    for episode in judged:
        if level := difficulty(episode.start.row):
            levels[f"eval/accuracy/{level}"].append(episode)
    groups = {"eval/accuracy": judged} if judged else {}
    if 1 < len(levels) <= _MOST_DIFFICULTIES:
        groups |= sorted(levels.items())
    metrics: dict[str, float] = {}
    for name, group in groups.items():
        metrics |= accuracy_metrics(name, fmean(bool(each.score.correct) for each in group), len(group))
    return metrics


def _sample(episode: Episode) -> Sample:
    score = episode.score
    return Sample(
        prompt=prompt_text(episode.start.row.prompt),
        response=episode.text,
        scores={"reward": score.total, **score.parts},
        note=score.note,
        source=score.source,
    )
