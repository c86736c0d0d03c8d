"""For an algorithm that samples: do the responses end, can they be read, and do their scores differ?

Where a cure can be tried in moments, it is tried on some of the prompts, and offered only if it works.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, pstdev
from typing import Any

from workbench.analysis.diagnosis.finding import Cure, figure
from workbench.data.rows import prompt_text
from workbench.evaluation.readiness import cures
from workbench.evaluation.readiness.report import Figure, Finding, Report, Sample, share
from workbench.evaluation.readiness.sampling import Sampled
from workbench.evaluation.readiness.shares import (
    MOST_CUT_OFF,
    MOST_TIED,
    MOST_UNREADABLE,
    cut_off_share,
    tied_share,
    unreadable_share,
)
from workbench.evaluation.readiness.tricks import examine_tricks
from workbench.language.episodes import Episode
from workbench.language.trainers.online import OnlineTrainer
from workbench.rewards.scores import accuracy
from workbench.system.translation import tr

_HOPELESS = 0.95


def examine_responses(trainer: OnlineTrainer[Any], prompts: int, report: Report) -> None:
    sampled = Sampled.of(trainer, prompts)
    report.figures += _figures(sampled)
    ranked = sorted(sampled.episodes, key=lambda episode: episode.score.total)
    report.samples += map(_sample, (ranked[-1], ranked[0]))
    obstacles = list(filter(None, [_cut_off(sampled), _unreadable(sampled)]))
    report.findings += filter(None, [*obstacles, _tied(sampled, obstacles)])
    examine_tricks(sampled, report)


def _figures(sampled: Sampled) -> list[Figure]:
    episodes, groups = sampled.episodes, sampled.groups
    totals = [episode.score.total for episode in episodes]
    counts = tr("{prompts:,} prompts × {size}", prompts=len(groups), size=len(groups[0]))
    spread = tr(
        "{deviation}, from {low} to {high}",
        deviation=figure(pstdev(totals)),
        low=figure(min(totals)),
        high=figure(max(totals)),
    )
    figures = [
        Figure("responses", len(episodes), tr("Responses"), counts),
        Figure("reward_mean", fmean(totals), tr("Mean reward"), figure(fmean(totals))),
        Figure("reward_std", pstdev(totals), tr("Reward's std"), spread),
        share("tied_groups", tied_share(groups), tr("Tied groups")),
        share("cut_off", cut_off_share(episodes), tr("Cut-off responses")),
    ]
    if (unreadable := unreadable_share(episodes, sampled.trainer.collector)) is not None:
        figures.append(share("unreadable", unreadable, tr("Unreadable answers")))
    if (right := accuracy([episode.score for episode in episodes])) is not None:
        figures.append(share("correct", right, tr("Right answers")))
    return figures


def _sample(episode: Episode) -> Sample:
    return Sample(
        prompt_text(episode.start.row.prompt), episode.text, episode.score.total, episode.score.note
    )


def _cut_off(sampled: Sampled) -> Finding | None:
    if (cut := cut_off_share(sampled.episodes)) <= MOST_CUT_OFF:
        return None
    if not (cure := cures.longer_responses(sampled) or cures.scoring_what_is_cut_off(sampled)):
        return None  # The model goes on for ever, as one that continues a text does, and that costs nothing.
    return Finding(
        "endless-responses",
        "error" if cut > _HOPELESS else "warning",
        tr("Responses are cut off before they end"),
        tr(
            "{share:.0%} of the responses reached the limit of {tokens:,} tokens.",
            share=cut,
            tokens=sampled.trainer.settings.response_length,
        ),
        cure,
    )


def _unreadable(sampled: Sampled) -> Finding | None:
    unreadable = unreadable_share(sampled.episodes, sampled.trainer.collector)
    if unreadable is None or unreadable <= MOST_UNREADABLE:
        return None
    cure = cures.stating_the_format(sampled) or cures.sft_first(sampled)
    return Finding(
        "unreadable-answers",
        "error" if unreadable > _HOPELESS else "warning",
        tr("The reward finds no answer in most responses"),
        tr("It could read no answer in {share:.0%} of the responses that it judged.", share=unreadable),
        cure or Cure(tr("Say in the prompts how the answer is to be written.")),
        "task.dataset",
    )


def _tied(sampled: Sampled, obstacles: Sequence[Finding]) -> Finding | None:
    if (tied := tied_share(sampled.groups)) <= MOST_TIED:
        return None
    finding = Finding(
        "tied-groups",
        "error" if tied > _HOPELESS else "warning",
        tr("The reward does not tell responses apart"),
        tr(
            "For {share:.0%} of the prompts, every response had the same score. Those teach nothing.",
            share=tied,
        ),
        Cure(tr("Choose a reward that gives partial credit, or a stronger model.")),
        "task.reward",
    )
    if (accuracy([episode.score for episode in sampled.episodes]) or 0) > MOST_TIED:
        advice = tr("The model already solves nearly all of these problems. Choose harder ones.")
        return replace(finding, cure=Cure(advice), setting="task.dataset")
    first = tr("Responses without an answer all score the same. Cure that fault first, then check again.")
    cure = (
        cures.higher_temperature(sampled)
        or next((Cure(first, each.cure.changes) for each in obstacles if each.cure.changes), None)
        or cures.partial_credit(sampled)
        or cures.larger_groups(sampled)
        or cures.reverse_curriculum(sampled)
        or cures.sft_first(sampled)
    )
    return replace(finding, cure=cure or finding.cure)
