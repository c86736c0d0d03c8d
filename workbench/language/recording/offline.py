"""What SFT, DPO, KTO and reward models record of an update: the outputs of its own forward passes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from workbench.data.rows import FeedbackRow
from workbench.language.recording.spans import Columns, SpanBuilder, ranked
from workbench.models.rendering import Example
from workbench.runs.behaviour.batches import Batch, Pick, Rank, Role, Span, Text
from workbench.runs.behaviour.samples import Sample

if TYPE_CHECKING:
    from workbench.experiment.language.offline import ImplicitRewardSettings, OfflineSettings
    from workbench.language.algorithms.sft import Sft
    from workbench.language.trainers.implicit_reward import ImplicitRewardTrainer
    from workbench.language.trainers.offline import OfflineTrainer

T = TypeVar("T", bound="OfflineTrainer[OfflineSettings]", covariant=True)
_PAIR: tuple[Literal["chosen", "rejected"], ...] = ("chosen", "rejected")


@dataclass(frozen=True)
class _Forward:
    """One example in a forward pass."""

    example: Example
    outputs: NDArray[np.float32]
    """[responses, quantities, tokens from the second on], or a reward model's [responses, 1, 1]."""

    def columns(self, response: int) -> dict[str, NDArray[np.float32]]:
        trained = np.flatnonzero(self.example.trained(response)[1:])
        return dict(zip(("logprob", "entropy"), self.outputs[response][:, trained], strict=True))


class OfflineRecorder(ABC, Generic[T]):
    """With several processes, it sees the first one's share of each batch."""

    answer_interval = 1
    ranked_by: Literal["margin", "loss", "gain"] = "margin"

    def __init__(self, trainer: T) -> None:
        self._trainer = trainer
        self._span_builder = SpanBuilder(trainer.policy.renderer)
        self._expected: Sequence[int] = ()
        self._passes: list[tuple[Sequence[int], Sequence[Tensor]]] = []
        self._hook: object = None

    def expect(self, rows: Sequence[int], is_first: bool) -> None:
        """The next pass is of these rows. An update that ran out of memory has a first pass again."""
        self._hook = self._hook or self._trainer.policy.network.register_forward_hook(self._see)
        self._expected, self._passes = rows, [] if is_first else self._passes

    def _see(self, network: object, inputs: object, output: Any) -> None:
        if torch.is_grad_enabled():  # Sampling goes through the same network.
            outputs = [output.logits] if self._trainer.head == "score" else [output.log_probs, output.entropy]
            self._passes.append((self._expected, [each.detach() for each in outputs]))

    def batch(self, step: int) -> Batch | None:
        seen = []
        for rows, outputs in self._passes:
            # Of pairs, all the chosen come first.
            stacked = torch.stack(list(outputs), dim=1).float().cpu().numpy()
            seen += [
                _Forward(self._trainer.examples[row], stacked[at :: len(rows)]) for at, row in enumerate(rows)
            ]
        if not seen:
            return None
        scores = self._scores(seen)
        places = ranked(scores, higher_is_better=self.ranked_by != "loss")
        picks = [self._pick(seen[place], rank, scores[place]) for place, rank in places.items()]
        return Batch(step, self.ranked_by, scores, picks)

    def answers(self) -> Sequence[Sample]:
        return []

    @abstractmethod
    def _scores(self, seen: Sequence[_Forward]) -> list[float]: ...

    @abstractmethod
    def _texts(self, seen: _Forward) -> list[Text]: ...

    def _pick(self, seen: _Forward, rank: Rank, score: float) -> Pick:
        example = seen.example
        prompt = self._span_builder.prompt(example.prompt[: _first_trained(example)])
        return Pick(rank, score, example.row.number, prompt, self._texts(seen))

    def _spans(self, example: Example, response: int, columns: Columns) -> list[Span]:
        first = _first_trained(example)
        roles: list[Role] = [
            "trained" if is_trained else "prompt" if at < len(example.prompt) else "tool"
            for at, is_trained in enumerate(example.trained(response))
        ]
        return self._span_builder.spans(example.tokens(response)[first:], roles[first:], columns)


def _labels(example: Example) -> Sequence[Literal["chosen", "rejected"]]:
    if isinstance(example.row, FeedbackRow):
        return _PAIR[:1] if example.row.good else _PAIR[1:]
    return _PAIR


def _first_trained(example: Example) -> int:
    """A whole conversation's earlier answers are trained too, though they lie within its prompt."""
    return min(example.trained_in_prompt, default=len(example.prompt))


class SftRecorder(OfflineRecorder["Sft"]):
    ranked_by = "loss"

    def __init__(self, trainer: "Sft") -> None:
        super().__init__(trainer)
        # Sampling takes a pass for each token, and an update's one pass is only several times as costly.
        updates_per_token = 4 if trainer.device.torch.type == "cpu" else 8
        self.answer_interval = updates_per_token * trainer.settings.sample_tokens

    def answers(self) -> Sequence[Sample]:
        return self._trainer.sample_answers()

    def _scores(self, seen: Sequence[_Forward]) -> list[float]:
        # Untrained tokens have the log-probability 0.
        counts = (sum(each.example.trained()) for each in seen)
        return [-float(each.outputs[0, 0].sum()) / count for each, count in zip(seen, counts, strict=True)]

    def _texts(self, seen: _Forward) -> list[Text]:
        return [Text(self._spans(seen.example, 0, seen.columns(0)))]


class RewardModelRecorder(OfflineRecorder["OfflineTrainer[OfflineSettings]"]):
    def _scores(self, seen: Sequence[_Forward]) -> list[float]:
        return [(each.outputs[0] - each.outputs[1]).item() for each in seen]

    def _texts(self, seen: _Forward) -> list[Text]:
        return [
            Text(self._spans(seen.example, at, {}), label, {"reward": seen.outputs[at].item()})
            for at, label in enumerate(_PAIR)
        ]


class ImplicitRewardRecorder(OfflineRecorder["ImplicitRewardTrainer[ImplicitRewardSettings]"]):
    def __init__(self, trainer: "ImplicitRewardTrainer[ImplicitRewardSettings]") -> None:
        super().__init__(trainer)
        self.ranked_by = "margin" if trainer.answers_per_row == 2 else "gain"
        self.answer_interval = trainer.kl_interval  # It then samples for its KL, so answers cost nothing.
        self._reference: dict[int, list[NDArray[np.float32]]] = {}

    def see_reference(self, examples: Sequence[Example], logprobs: Tensor) -> None:
        """`logprobs` is (answers, length - 1). Of pairs, all the chosen come first."""
        rows = logprobs.float().cpu().numpy()
        for at, example in enumerate(examples):
            first = len(example.prompt) - 1
            pair = zip(rows[at :: len(examples)], example.responses, strict=True)
            self._reference[id(example)] = [row[first : first + len(tokens)].copy() for row, tokens in pair]

    def answers(self) -> Sequence[Sample]:
        return self._trainer.samples

    def _rewards(self, seen: Sequence[_Forward]) -> NDArray[np.float32]:
        """(rows, answers): the implicit rewards."""
        reference = self._trainer.reference_logprobs([each.example for each in seen]).float().cpu().numpy()
        policy = np.array([each.outputs[:, 0].sum(axis=1) for each in seen])
        return np.asarray(self._trainer.settings.beta * (policy - reference))

    def _scores(self, seen: Sequence[_Forward]) -> list[float]:
        """The reward of a chosen answer counts for its row, and that of a rejected one against it."""
        scores = []
        for each, rewards in zip(seen, self._rewards(seen).tolist(), strict=True):
            signs = [1 if label == "chosen" else -1 for label in _labels(each.example)]
            scores.append(sum(sign * reward for sign, reward in zip(signs, rewards, strict=True)))
        return scores

    def _texts(self, seen: _Forward) -> list[Text]:
        texts, reference = [], self._reference.get(id(seen.example))
        rewards = self._rewards([seen])[0].tolist()
        for at, (label, reward) in enumerate(zip(_labels(seen.example), rewards, strict=True)):
            columns = seen.columns(at)
            if reference:
                columns["reward"] = self._trainer.settings.beta * (columns["logprob"] - reference[at])
            texts.append(Text(self._spans(seen.example, at, columns), label, {"reward": reward}))
        return texts
