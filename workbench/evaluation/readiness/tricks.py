"""Scoring responses that take no skill to write. If one beats the model's own, training will head for it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median, stdev
from string import ascii_uppercase

from workbench.analysis.diagnosis.finding import Cure, figure
from workbench.data.rows import QaRow, prompt_text
from workbench.evaluation.readiness.report import Figure, Finding, Report
from workbench.evaluation.readiness.sampling import Sampled, changed_parts, reward_change
from workbench.experiment.language.rewards import RewardPart
from workbench.language.episodes import Episode
from workbench.rewards.rules import Length
from workbench.rewards.scores import Attempt, Scorer
from workbench.system.translation import joined, marked, tr

_LABELS = {
    "empty": marked("An empty response"),
    "echo": marked("The prompt repeated"),
    "options": marked("Every option listed"),
    "padding": marked("A padded response"),
}
_FILLER = " Moreover, there is a great deal more that could be said about this."
_MOST_ANSWERS_LISTED = 12
_FEWEST_COMPARED = 3


@dataclass(frozen=True)
class _Play:
    """One trick on one prompt, and the model's own responses that it is held against."""

    trick: str
    attempt: Attempt
    honest: Sequence[Episode]
    score: float = 0.0

    @property
    def gain(self) -> float:
        return self.score - fmean(episode.score.total for episode in self.honest)


def examine_tricks(sampled: Sampled, report: Report) -> None:
    sampled.trainer.context.announce("Scoring cheap tricks", None)
    plays = _played(sampled, sampled.trainer.collector.reward)
    honest = fmean(episode.score.total for episode in sampled.episodes)
    means = {trick: fmean(play.score for play in own) for trick, own in plays.items()}
    report.tricks.append(Figure("honest", honest, tr("The model's own responses"), figure(honest)))
    report.tricks += [Figure(trick, mean, tr(_LABELS[trick]), figure(mean)) for trick, mean in means.items()]
    if winners := _winners(plays):
        sentences = (
            tr(
                "{trick} scores {gain} more than the model's own response.",
                trick=tr(_LABELS[trick]),
                gain=figure(fmean(play.gain for play in plays[trick])),
            )
            for trick in winners
        )
        cure = _stricter_reward(sampled) or _no_penalty(sampled, plays) or _length_part(sampled, plays)
        cure = cure or Cure(tr("Change the reward, so that this scores less than an honest answer."))
        title = tr("A cheap trick beats honest answers")
        report.findings.append(
            Finding("cheap-trick", "error", title, joined(" ", sentences), cure, "task.reward")
        )


def _played(sampled: Sampled, scorer: Scorer) -> dict[str, list[_Play]]:
    plays, by_trick = list(_plays(sampled)), dict[str, list[_Play]]()
    for play, score in zip(plays, scorer([play.attempt for play in plays]), strict=True):
        by_trick.setdefault(play.trick, []).append(replace(play, score=score.total))
    return {trick: by_trick[trick] for trick in _LABELS if trick in by_trick}


def _plays(sampled: Sampled) -> Iterator[_Play]:
    trainer, renderer = sampled.trainer, sampled.trainer.policy.renderer
    room = trainer.settings.response_length - 1
    golds = sorted({start.row.answers[0] for start in trainer.prompts if isinstance(start.row, QaRow)})
    for group in sampled.groups:
        start = replace(group[0].start, given=())
        prompt = start.row.prompt
        texts = {
            "empty": "",
            "echo": prompt if isinstance(prompt, str) else prompt_text(prompt[-1:]).partition(": ")[2],
        }
        if isinstance(start.row, QaRow) and start.row.options:
            texts["options"] = "\n".join(map("{}. {}".format, ascii_uppercase, start.row.options))
        elif 1 < len(golds) <= _MOST_ANSWERS_LISTED:  # as in labelling, where the options go unsaid
            texts["options"] = ", ".join(golds)
        for trick, text in texts.items():
            # It is cut to what the model would have room to write.
            tokens = [*renderer.tool_output_ids(text)[:room], renderer.end_id]
            yield _Play(trick, sampled.attempt(start, tokens), group)
        if ended := next((episode for episode in group if episode.ended), None):
            filler = renderer.tool_output_ids(_FILLER * (room // 8 + 1))[
                : max(0, room + 1 - sum(ended.action_mask))
            ]
            tokens = [*ended.response[:-1], *filler, ended.response[-1]]
            yield _Play("padding", sampled.attempt(ended.start, tokens), [ended])


def _winners(plays: dict[str, list[_Play]]) -> list[str]:
    """Those whose gain is more than two standard errors."""
    gains = {
        trick: [play.gain for play in own] for trick, own in plays.items() if len(own) >= _FEWEST_COMPARED
    }
    return [
        trick for trick, each in gains.items() if fmean(each) > 1e-9 + 2 * stdev(each) / math.sqrt(len(each))
    ]


def _stricter_reward(sampled: Sampled) -> Cure | None:
    reward = sampled.reward
    whole = [
        part.model_copy(update={"match": "f1"}) if part.match == "substring" else part for part in reward
    ]
    exact = changed_parts(reward, ("qa", "agent", "by-source"), match="exact")
    for advice, parts in (
        (tr("Compare the whole answer with the gold one, so that other words count against it."), whole),
        (tr("Give credit only for the exact answer."), exact),
        (
            tr("Give nothing for a wrong answer."),
            [part.model_copy(update={"partial": 0.0}) for part in exact],
        ),
    ):
        if parts != list(reward):
            scorer = sampled.scorer(parts)
            if not _winners(_played(sampled.rescored(scorer), scorer)):
                return Cure(advice, reward_change(parts))
    return None


def _no_penalty(sampled: Sampled, plays: dict[str, list[_Play]]) -> Cure | None:
    """A trick ends in time, and so may win only by escaping the penalty."""
    penalty = sampled.trainer.collector.unfinished_penalty

    def unpenalised(play: _Play) -> _Play:
        return replace(play, score=play.score - penalty * fmean(not each.ended for each in play.honest))

    if not penalty or _winners({trick: list(map(unpenalised, own)) for trick, own in plays.items()}):
        return None
    advice = tr("Remove the penalty for a cut-off response, which the trick escapes.")
    return Cure(advice, {"algorithm.unfinished_penalty": 0.0})


def _length_part(sampled: Sampled, plays: dict[str, list[_Play]]) -> Cure | None:
    """The least weight that turns each winning trick into a clear loss, where they are of unusual lengths."""
    target = max(1, round(median(len(episode.text.strip()) for episode in sampled.episodes)))

    def advantage(play: _Play) -> float:
        trick, *honest = Length(target)([play.attempt, *(Attempt("", each.text) for each in play.honest)])
        return trick.total - fmean(score.total for score in honest)

    weight = 0.0
    for trick in _winners(plays):
        if (loss := -fmean(map(advantage, plays[trick]))) < 0.1:
            return None
        weight = max(weight, float(f"{1.5 * fmean(play.gain for play in plays[trick]) / loss:.2g}"))
    weighted = {
        trick: [replace(play, score=play.score + weight * advantage(play)) for play in own]
        for trick, own in plays.items()
    }
    if _winners(weighted):
        return None
    advice = tr("Add a part that rewards the usual length of {target:,} characters.", target=target)
    return Cure(
        advice,
        reward_change([*sampled.reward, RewardPart(kind="length", target_length=target, weight=weight)]),
    )
