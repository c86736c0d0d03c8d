"""Playing episodes: sample, run any tools, and score. PPO, GRPO and their evaluation all collect here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean

import torch

from workbench.language.episodes import Episode, LossMask, Start, Tools
from workbench.language.generation.diversity import diversity_metrics, empty_share, same_answer_share
from workbench.language.generation.thinking import sampled_attempt
from workbench.language.trainers.policy import Policy
from workbench.models.sampling import Decoding, Turn, row_seeds, sample
from workbench.rewards.outcomes import as_no_answer
from workbench.rewards.scores import Attempt, Score, Scorer, accuracy, mean_parts
from workbench.runs.metrics.log import Metrics


@dataclass
class _Draft:
    start: Start
    seed: int
    response: list[int]
    action_mask: list[bool]
    calls: list[bool] = field(default_factory=list)

    @property
    def turn_seed(self) -> int:
        return row_seeds((self.seed, len(self.calls)), 1)[0]

    def extend(self, tokens: Sequence[int], chosen: bool) -> None:
        self.response += tokens
        self.action_mask += [chosen] * len(tokens)


@dataclass(frozen=True)
class Collector:
    policy: Policy
    decoding: Decoding
    """Its `max_new_tokens` holds for each turn, and its `max_length` for the episode."""
    reward: Scorer
    unfinished_penalty: float = 0.0
    batch_size: int = 64
    tools: Tools | None = None
    loss_mask: LossMask | None = None
    verify_cut_off: bool = False

    def collect(
        self, starts: Sequence[Start], seeds: Sequence[int], progress: tuple[int, int] = (0, 1)
    ) -> list[Episode]:
        if any(self.decoding.room([*start.prompt, *start.given]) < 1 for start in starts):
            raise ValueError("A start leaves no room for an action within the maximum length.")
        drafts = self.policy.micro_batches.run(
            "sampling", min(self.batch_size, len(starts)), partial(self._write, starts, seeds)
        )
        return self._scored(drafts, progress)

    def _scored(self, drafts: Sequence[_Draft], progress: tuple[int, int]) -> list[Episode]:
        renderer = self.policy.renderer
        attempts = [sampled_attempt(renderer, draft.start, draft.response, progress) for draft in drafts]
        return [
            self._finish(draft, attempt.response, score)
            for draft, attempt, score in zip(drafts, attempts, self._score(drafts, attempts), strict=True)
        ]

    def rescore(self, episodes: Sequence[Episode]) -> list[Episode]:
        """As though this collector had played them."""
        drafts = [
            _Draft(each.start, 0, list(each.response), list(each.action_mask), list(each.calls or ()))
            for each in episodes
        ]
        return self._scored(drafts, (0, 1))

    def for_evaluation(self, greedy: bool) -> "Collector":
        decoding = replace(self.decoding, temperature=0) if greedy else self.decoding
        return replace(self, decoding=decoding, loss_mask=None)

    def kl(self, episodes: Sequence[Episode]) -> list[float]:
        """How far the policy is from its reference along each episode."""
        return self.policy.kl(
            [episode.start.prompt for episode in episodes],
            [episode.response for episode in episodes],
            [episode.action_mask for episode in episodes],
            self.decoding.temperature,
        )

    def _write(self, starts: Sequence[Start], seeds: Sequence[int], batch_size: int) -> list[_Draft]:
        """Let the policy write, with a tool's answer after each of its calls."""
        tools, device = self.tools, self.policy.network.device.type
        drafts = [
            _Draft(start, seed, list(start.given), [False] * len(start.given))
            for start, seed in zip(starts, seeds, strict=True)
        ]

        def next_turn(row: int, turn: Sequence[int]) -> Turn | None:
            draft = drafts[row]
            draft.extend(turn, chosen=True)
            if not (tools and tools.is_call(turn)):
                return None
            with torch.autocast(device, enabled=False):  # A tool may have a network of its own.
                reply = tools.answer(draft.start, turn, len(draft.calls))
            if not reply or self.decoding.room([*draft.start.prompt, *draft.response, *reply.tokens]) < 1:
                return None
            draft.extend(reply.tokens, chosen=False)
            draft.calls.append(reply.ok)
            return Turn(reply.tokens, draft.turn_seed)

        with self.policy.autocast():
            sample(
                self.policy.network,
                [[*start.prompt, *start.given] for start in starts],
                self.decoding,
                [draft.turn_seed for draft in drafts],
                batch_size,
                (lambda _, turn: tools.is_call(turn)) if tools else None,
                next_turn,
            )
        return drafts

    def _score(self, drafts: Sequence[_Draft], attempts: Sequence[Attempt]) -> list[Score]:
        """A response that was cut off has given no answer, even if a verifier finds one in its working."""
        scores = self._rewards(attempts)
        cut_off = [
            at
            for at, (draft, score) in enumerate(zip(drafts, scores, strict=True))
            if score.correct is not None and not (self.verify_cut_off or self.decoding.ends(draft.response))
        ]
        blanks = self._rewards([replace(attempts[at], response="", given=0) for at in cut_off])
        for at, blank in zip(cut_off, blanks, strict=True):
            scores[at] = as_no_answer(scores[at], blank)
        return scores

    def _rewards(self, attempts: Sequence[Attempt]) -> list[Score]:
        pieces = self.policy.micro_batches.map("reward", attempts, len(attempts), self.reward)
        return [score for scores in pieces for score in scores]

    def _finish(self, draft: _Draft, text: str, score: Score) -> Episode:
        ended = self.decoding.ends(draft.response)
        if not ended:
            score = replace(score, total=score.total - self.unfinished_penalty)
        actions, calls = draft.action_mask, draft.calls if self.tools else None
        episode = Episode(draft.start, draft.response, actions, actions, text, ended, score, calls)
        if self.loss_mask is None:
            return episode
        wanted = zip(actions, self.loss_mask(episode), strict=True)
        return replace(episode, loss_mask=[chosen and kept for chosen, kept in wanted])


def episode_metrics(episodes: Sequence[Episode]) -> Metrics:
    scores = [episode.score for episode in episodes]
    metrics = {
        "reward/mean": fmean(episode.score.total for episode in episodes),
        "response/length": fmean(sum(episode.action_mask) for episode in episodes),
        "response/ended": fmean(episode.ended for episode in episodes),
        "response/empty": empty_share(episodes),
    }
    if (same := same_answer_share(episodes)) is not None:
        metrics["response/same_answer"] = same
    if (correct := accuracy(scores)) is not None:
        metrics["reward/correct"] = correct
    return metrics | mean_parts(scores, "reward/") | diversity_metrics(episodes) | tool_metrics(episodes)


def tool_metrics(episodes: Sequence[Episode], prefix: str = "tools/") -> Metrics:
    calls = [episode.calls for episode in episodes if episode.calls is not None]
    if not calls:
        return {}
    metrics = {"calls": fmean(map(len, calls)), "used": fmean(map(bool, calls))}
    if any(calls):
        metrics["failed"] = fmean(not ok for outcomes in calls for ok in outcomes)
    return {prefix + name: value for name, value in metrics.items()}
