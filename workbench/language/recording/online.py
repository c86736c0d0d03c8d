"""What an online algorithm records of an update: the tensors that it trained on, not a second pass."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from workbench.data.rows import prompt_text
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.episodes import Episode
from workbench.language.recording.spans import Columns, SpanBuilder, ranked
from workbench.language.trainers.online import EVALUATION, OnlineTrainer
from workbench.language.trainers.rollout import Rollout
from workbench.models.sampling import row_seeds
from workbench.rewards.manager import examined
from workbench.rewards.scores import Score
from workbench.runs.behaviour.batches import Batch, Pick, Program, Rank, Role, Text
from workbench.runs.behaviour.samples import Sample
from workbench.system.secrets import hide_tokens

if TYPE_CHECKING:
    from workbench.language.algorithms.ppo import Targets

_FIXED_PROMPTS = 4
_LONGEST_NOTE = 2000


class _OnlineRecorder(ABC):
    def __init__(self, trainer: OnlineTrainer[OnlineAlgorithm]) -> None:
        # A few answers can take almost as long as an update, unless its batch is far larger and on a CPU.
        is_cheap = trainer.device.torch.type == "cpu" and trainer.settings.batch_size >= 32
        self.answer_interval = 10 if is_cheap else 25
        self._trainer = trainer
        self._span_builder = SpanBuilder(trainer.policy.renderer)
        self._episodes: Sequence[Episode] = ()

    @abstractmethod
    def _numbers(self, place: int) -> tuple[Columns, dict[str, float]]:
        """Of one response: those of each action, and those of the whole."""

    def batch(self, step: int) -> Batch | None:
        if not self._episodes:
            return None
        scores = [episode.score for episode in self._episodes]
        totals = [float(score.total) for score in scores]
        places = ranked(totals)
        for place in examined(self._trainer.experiment.task.reward, scores):
            places.setdefault(place, "examined")
        return Batch(step, "reward", totals, [self._pick(*each) for each in places.items()])

    def answers(self) -> list[Sample]:
        """Recording calls no user's function, which may keep state, and no judge, which may fail or cost."""
        trainer, starts = self._trainer, self._trainer.held_out[:_FIXED_PROMPTS]
        if any(tool.kind == "function" for tool in trainer.settings.tools):
            return []
        collector = trainer.collector.for_evaluation(trainer.settings.greedy_evaluation)
        task = trainer.experiment.task
        is_scored = not any(
            part and (part.runs_function or part.kind == "llm-judge") for part in (*task.reward, task.judge)
        )
        if not is_scored:
            collector = replace(collector, reward=lambda attempts: [Score(0.0) for _ in attempts])
        return [
            Sample(
                prompt=prompt_text(episode.start.row.prompt),
                response=episode.text,
                scores={"reward": episode.score.total, **episode.score.parts} if is_scored else {},
                note=_storable(episode.score.note),
                source=_storable(episode.score.source),
            )
            for episode in collector.collect(starts, row_seeds((trainer.seed, EVALUATION), len(starts)))
        ]

    def _pick(self, place: int, rank: Rank) -> Pick:
        episode = self._episodes[place]
        score, (columns, figures) = episode.score, self._numbers(place)
        figures["kl"] = float(columns["kl"].sum())
        if not episode.ended and (penalty := self._trainer.collector.unfinished_penalty):
            figures["unfinished_penalty"] = -penalty
        return Pick(
            rank,
            float(score.total),
            episode.start.row.number,
            self._span_builder.prompt(episode.start.prompt),
            [Text(self._span_builder.spans(episode.response, _roles(episode), columns), figures=figures)],
            {name: float(value) for name, value in score.parts.items()},
            None if score.correct is None else bool(score.correct),
            _storable(score.note),
            _storable(score.source),
            _program(score.evidence),
        )


class PpoRecorder(_OnlineRecorder):
    def see(self, rollout: Rollout, targets: "Targets") -> None:
        self._episodes, self._rollout, self._targets = rollout.episodes, rollout, targets

    def _numbers(self, place: int) -> tuple[Columns, dict[str, float]]:
        rollout, targets = self._rollout, self._targets
        columns = _columns(
            rollout, place, advantage=targets.advantages, value=rollout.values, reward=targets.rewards
        )
        return columns, {"penalised_reward": float(columns["reward"].sum())}


class GroupRecorder(_OnlineRecorder):
    def see(self, rollout: Rollout, advantages: Tensor) -> None:
        """`advantages` has one for each response."""
        self._episodes, self._rollout, self._advantages = rollout.episodes, rollout, advantages

    def _numbers(self, place: int) -> tuple[Columns, dict[str, float]]:
        rollout, advantage = self._rollout, self._advantages[place].item()
        columns = _columns(rollout, place, advantage=torch.full_like(rollout.logprobs, advantage))
        return columns, {"advantage": advantage}


def _columns(rollout: Rollout, place: int, **more: Tensor) -> Columns:
    tensors = {"kl": rollout.exact_kl, "logprob": rollout.logprobs, "entropy": rollout.entropy} | more
    actions = sum(rollout.episodes[place].action_mask)
    rows = torch.stack([tensor[place, :actions] for tensor in tensors.values()]).float().cpu().numpy()
    return dict(zip(tensors, rows, strict=True))


def _roles(episode: Episode) -> list[Role]:
    given = len(episode.start.given)
    return [
        ("trained" if is_trained else "masked") if is_action else "demonstration" if at < given else "tool"
        for at, (is_action, is_trained) in enumerate(zip(episode.action_mask, episode.loss_mask, strict=True))
    ]


def _program(evidence: Any) -> Program | None:
    if not getattr(evidence, "program", ""):
        return None
    return Program(_storable(evidence.program, None), sorted(evidence.executed), sorted(evidence.unexecuted))


def _storable(text: str, longest: int | None = _LONGEST_NOTE) -> str:
    """A program's output can hold half of a surrogate pair, which JSON in UTF-8 cannot."""
    return hide_tokens(text)[:longest].encode(errors="replace").decode()
