"""Carrying an evaluation out: each model in turn writes its responses, which are scored and saved."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import torch

from workbench.evaluation.chat.tools import write
from workbench.evaluation.dataset.models import run_holding
from workbench.evaluation.dataset.planning import Asking, Plan, make_plan
from workbench.evaluation.dataset.records import LETTERS, Answer, Progress, Summary
from workbench.evaluation.dataset.request import Request
from workbench.evaluation.dataset.results import by_row, summarise
from workbench.evaluation.dataset.store import SavedEvaluation, evaluations_folder
from workbench.language.generation.thinking import sampled_attempt
from workbench.models.loading import Model, load_network
from workbench.models.sampling import row_seeds
from workbench.models.sources import Announce, silent
from workbench.rewards.outcomes import as_no_answer, score_each
from workbench.rewards.scores import Attempt, Score
from workbench.runs.checkpoints.dataset_scores import DatasetScore, save_dataset_score
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.secrets import hide_tokens
from workbench.system.translation import english, tr
from workbench.training.devices import is_out_of_memory

Place = tuple[int, int, int]
"""A model, a row and a sample."""
_SCORED_AT_ONCE = 8
"""They are saved as soon as they are scored, so this many calls of a slow reward are all that can be lost."""
_MOST_FAILURES_IN_A_ROW = 32


def evaluate(
    runs: Path, request: Request, fresh: bool = False, announce: Announce = silent
) -> Iterator[Progress]:
    """The last item names the results' folder. Unless `fresh`, it goes on from saved answers."""
    yield Progress(tr("Reading the models and the dataset"))
    try:
        plan = make_plan(RunStore(runs), request, announce)
        saved = SavedEvaluation(evaluations_folder() / plan.key)
        with saved.working(plan.header, [*plan.rows, *plan.left_out], fresh):
            yield from _Evaluator(plan, saved).run()
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        raise InputError(
            "Out of memory. Lower batch_size or max_new_tokens, or set precision to bf16."
        ) from None


class _Evaluator:
    def __init__(self, plan: Plan, saved: SavedEvaluation) -> None:
        self._plan, self._saved, self._settings = plan, saved, plan.header.request.settings
        self._answers = {(each.model, each.row, each.sample): each for each in saved.answers()}
        self._total = len(plan.models) * len(plan.rows) * self._settings.samples
        self._done = sum(each.score is not None for each in self._answers.values())
        self._failing: list[Answer] = []
        parallel = [part.parallel_requests for part in plan.reward_parts if part.judge_access]
        self._scored_at_once = max([_SCORED_AT_ONCE, *parallel])

    def run(self) -> Iterator[Progress]:
        notices = [*self._plan.header.notices, *self._plan.header.warnings]
        if self._done:
            notices.append(
                tr(
                    "{count:,} of the {total:,} responses come from the saved evaluation of the same models, "
                    "rows, reward and settings.",
                    count=self._done,
                    total=self._total,
                )
            )
        yield self._progress(tr("Loading the model…"))._replace(notices=tuple(notices))
        for place, asking in enumerate(self._plan.models):
            yield from self._answer_with(place, asking)
            gc.collect()  # One model leaves the device before the next comes.
        rows = by_row(self._plan.header, self._plan.rows, self._answers.values())
        if not any(row.is_scored for row in rows):
            raise self._failure([each for each in self._answers.values() if each.score is None])
        summary = summarise(self._plan.header.names, rows)
        self._saved.finish(summary)
        self._note_in_checkpoints(summary)

    def _answer_with(self, model_place: int, asking: Asking) -> Iterator[Progress]:
        """Batches are always the same and written whole, since padding moves a logit's last digits."""
        rows = sorted(range(len(asking.starts)), key=lambda row: len(asking.starts[row].prompt))
        places = list(product([model_place], rows, range(self._settings.samples)))
        batches = [
            batch for batch in _slices(places, self._settings.batch_size) if any(map(self._is_due, batch))
        ]
        if not batches:
            return
        names = {"letter": LETTERS[model_place], "model": asking.candidate.title}
        yield self._progress(tr("Loading {letter}: {model}", **names))
        model = self._load(asking)
        for batch in batches:
            yield self._progress(tr("Asking {letter}: {model}", **names))
            responses = self._write(model, asking, batch)
            for some in _slices(batch, self._scored_at_once):
                if due := {place: responses[place] for place in some if self._is_due(place)}:
                    self._keep(self._score(asking, due))
        yield self._progress(tr("Asking {letter}: {model}", **names))

    def _load(self, asking: Asking) -> Model:
        model, device = asking.candidate, self._plan.device.torch
        dtype = torch.bfloat16 if self._settings.precision == "bf16" else torch.float32
        network = load_network(model.files, "causal", model.is_trusted, dtype, "", device, model.four_bit)
        return Model(network, model.renderer, model.files)

    def _write(self, model: Model, asking: Asking, batch: Sequence[Place]) -> dict[Place, list[int]]:
        """A seed depends on the row and the sample alone, so the models differ only by their weights."""
        prompts = [asking.starts[row].prompt for _, row, _ in batch]
        seeds = [row_seeds((self._settings.seed, row, sample), 1)[0] for _, row, sample in batch]
        responses: dict[Place, list[int]] = {place: [] for place in batch}
        for at, tokens in write(model, asking.tools, prompts, asking.decoding, seeds, len(batch)):
            responses[batch[at]] += tokens
        return responses

    def _score(self, asking: Asking, responses: dict[Place, list[int]]) -> list[Answer]:
        attempts = [
            sampled_attempt(asking.candidate.renderer, asking.starts[row], tokens, (0, 1))
            for (_, row, _), tokens in responses.items()
        ]
        outcomes = score_each(self._plan.reward, attempts)
        answers = []
        for (place, tokens), attempt, outcome in zip(responses.items(), attempts, outcomes, strict=True):
            is_cut = not asking.decoding.ends(tokens)
            if is_cut and isinstance(outcome, Score) and outcome.correct is not None:
                outcome = outcome if self._settings.verify_cut_off else self._as_no_answer(outcome, attempt)
            answers.append(_answer(place, attempt.response, len(tokens), is_cut, outcome))
        return answers

    def _as_no_answer(self, score: Score, attempt: Attempt) -> Score | str:
        """As in training. Where the reward cannot score an empty response, the row fails with its cause."""
        (blank,) = score_each(self._plan.reward, [replace(attempt, response="")])
        return blank if isinstance(blank, str) else as_no_answer(score, blank)

    def _keep(self, answers: Sequence[Answer]) -> None:
        """It stops when the reward fails on many new answers in a row, as when a judge has gone away."""
        self._saved.append(answers)
        for answer in answers:
            place = (answer.model, answer.row, answer.sample)
            if answer.score is not None:
                self._done, self._failing = self._done + 1, []
            elif place not in self._answers:
                self._failing.append(answer)
            self._answers[place] = answer
        most = _MOST_FAILURES_IN_A_ROW if self._done else _SCORED_AT_ONCE
        if len(self._failing) >= most and self._failing[0].row != self._failing[-1].row:
            raise self._failure(self._failing)

    def _failure(self, failed: Sequence[Answer]) -> InputError:
        return InputError(
            "Scoring failed for {count:,} responses, so the evaluation stopped. What was scored is saved, "
            "and evaluating again goes on from there. Row {row}: {cause}",
            count=len(failed),
            row=self._plan.rows[failed[0].row].number,
            cause=failed[0].note,
        )

    def _is_due(self, place: Place) -> bool:
        return place not in self._answers or self._answers[place].score is None

    def _progress(self, activity: str) -> Progress:
        return Progress(activity, self._done / self._total, folder=self._saved.folder)

    def _note_in_checkpoints(self, summary: Summary) -> None:
        """For the model card of an export."""
        header = self._plan.header
        for asking, model in zip(self._plan.models, summary.models, strict=True):
            if run_holding(folder := asking.candidate.files.folder):
                score = DatasetScore(
                    created=header.created,
                    dataset=english(header.dataset),
                    reward=header.reward,
                    rows=summary.rows,
                    score=model.score,
                    interval=model.interval,
                    trained_rows=len(model.trained_rows),
                    cut_off_rows=len(model.cut_off_rows),
                    conditions=self._settings.conditions(),
                )
                save_dataset_score(folder, self._plan.key, score)


def _answer(place: Place, text: str, tokens: int, is_cut: bool, outcome: Score | str) -> Answer:
    score = outcome if isinstance(outcome, Score) else None
    return Answer(
        model=place[0],
        row=place[1],
        sample=place[2],
        text=hide_tokens(text),
        tokens=tokens,
        cut_off=is_cut,
        score=score.total if score else None,
        correct=score.correct if score else None,
        parts=dict(score.parts) if score else {},
        note=hide_tokens(outcome.note if isinstance(outcome, Score) else outcome),
    )


def _slices(places: Sequence[Place], size: int) -> list[Sequence[Place]]:
    return [places[start : start + size] for start in range(0, len(places), size)]
