"""All that is settled before a model writes: the rows, the reward, the prompts' tokens and the lengths."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any, cast

from workbench import __version__
from workbench.data.loading import prompt_key
from workbench.data.rows import CodeRow, RowProblem, prompt_text
from workbench.data.solutions.demonstrations import demonstration
from workbench.evaluation.dataset.fingerprints import model_digest, named_digests
from workbench.evaluation.dataset.models import Candidate, find_models, unequal_asking
from workbench.evaluation.dataset.overlap import row_keys, trained_keys
from workbench.evaluation.dataset.records import LETTERS, DatasetRow, Header
from workbench.evaluation.dataset.request import Request, model_text, runs_of, runs_to_trust
from workbench.evaluation.dataset.rows import read_questions
from workbench.evaluation.dataset.wording import some_rows
from workbench.experiment.code import named_code
from workbench.experiment.language import automatic
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.validation import validate
from workbench.language.episodes import Problem, Start
from workbench.language.examples import render_row, tool_instructions
from workbench.language.generation.tool_turns import ToolTurns
from workbench.models.loading import context_length
from workbench.models.rendering import Renderer
from workbench.models.sampling import Decoding
from workbench.models.sources import Announce
from workbench.rewards.attempts import attempt_at
from workbench.rewards.loading import check_reward, load_reward
from workbench.rewards.manager import RewardManager
from workbench.rewards.scoring.batch import expected_text
from workbench.rewards.tools.toolbox import load_tools
from workbench.rewards.weighted import WeightedSum
from workbench.runs import consent
from workbench.runs.store import RunStore
from workbench.system import code_guard
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr
from workbench.training.devices import Device, choose_device

_UNCUT = 1 << 40
_SOLUTIONS_MEASURED = 1000
_ROWS_NAMED = 5


@dataclass(frozen=True)
class Asking:
    """How one model is asked the rows."""

    candidate: Candidate
    tools: ToolTurns | None
    decoding: Decoding
    starts: Sequence[Start]


@dataclass(frozen=True)
class Plan:
    key: str
    """Equal for two plans only if they give the same answers and scores."""
    header: Header
    rows: Sequence[DatasetRow]
    """Those that are asked, in the order of each model's `starts`."""
    left_out: Sequence[DatasetRow]
    models: Sequence[Asking]
    reward: WeightedSum
    reward_parts: Sequence[RewardPart]
    device: Device


@dataclass(frozen=True)
class _Question:
    row: Problem
    trained: tuple[int, ...]
    starts: tuple[Start, ...] = ()
    """One for each model."""


def make_plan(store: RunStore, request: Request, announce: Announce) -> Plan:
    return _Planner(store, request, announce).plan()


class _Planner:
    def __init__(self, store: RunStore, request: Request, announce: Announce) -> None:
        consent.settle(runs_to_trust(store, request), trusted=False)
        self._request, self._settings, self._announce = request, request.settings, announce
        self._notices: list[str] = []
        self._warnings: list[str] = []
        self._device = choose_device(self._settings.device)
        self._models = find_models(store, request, announce, self._notices.append)
        self._warnings += unequal_asking(self._models)
        run = next(reversed(runs_of(store, request)), None)
        self._questions = read_questions(request, run, self._notices.append)
        self._dataset = request.dataset or (run.document()["task"]["dataset"] if run else "")
        self._left_out = list(self._questions.left_out)
        # A run's own reward may name the runs beside it.
        self._reward_store = RunStore(run.path.parent) if run and not request.reward else store
        self._trusts_reward = self._settings.trust_remote_code or bool(
            run and not request.reward and run.document()["task"].get("trust_remote_code")
        )
        # The code is the user's own choice, or was agreed to above.
        for model in self._models:
            for subject in named_code(self._as_experiment(model)).values():
                code_guard.permit(subject)

    def plan(self) -> Plan:
        parts, trusted = self._questions.reward, self._trusts_reward
        reward = load_reward(parts, self._reward_store, self._device.torch, self._announce, trusted)
        renderers = [model.renderer for model in self._models]
        context = min(filter(None, (context_length(model.files) for model in self._models)), default=None)
        questions = self._rendered(self._sampled(self._checkable(reward)), renderers, context)
        self._mention_rows(questions)
        check_reward(parts, self._reward_store, *(attempt_at(each.row, "") for each in questions))
        length = self._settings.max_new_tokens or self._response_length(questions, renderers[0], context)
        askings = [
            Asking(
                model,
                ToolTurns(load_tools(model.tools.tools, "tools"), renderer, model.tools)
                if model.tools
                else None,
                Decoding(length, renderer.stop_ids, self._settings.sampling_temperature, context),
                [each.starts[place] for each in questions],
            )
            for place, (model, renderer) in enumerate(zip(self._models, renderers, strict=True))
        ]
        rows, left_out = list(map(_shown, questions)), list(map(_shown_left_out, self._left_out))
        key, header = self._key(askings), self._header(length)
        return Plan(key, header, rows, left_out, askings, reward, parts, self._device)

    def _checkable(self, reward: WeightedSum) -> list[_Question]:
        """The rows that have what the reward reads, each with the models that were trained on it."""
        trained = [frozenset[int]().union(*map(trained_keys, model.trained_by)) for model in self._models]
        managers = [term.scorer for term in reward.terms if isinstance(term.scorer, RewardManager)]
        questions = []
        for row in self._questions.rows:
            keys = row_keys(row)
            models = tuple(place for place, known in enumerate(trained) if not known.isdisjoint(keys))
            if models and self._settings.skip_trained_rows:
                self._leave_out(row, tr("a model was trained on its prompt"))
                continue
            try:
                reward.check(attempt := attempt_at(row, ""))
                if any(manager.precomputed(attempt) is not None for manager in managers):
                    raise InputError("It brings a score of its own, which says nothing of a model.")
            except InputError as error:
                self._leave_out(row, error.problems[0].message)
            else:
                questions.append(_Question(row, models))
        return questions

    def _sampled(self, questions: list[_Question]) -> list[_Question]:
        """In the order of the prompts' fingerprints, the first few are a fair sample of a sorted file."""
        most = self._settings.max_rows
        if most is None or most >= len(questions):
            return questions
        self._notices.append(
            tr("A sample of {count:,} of the {total:,} rows is scored.", count=most, total=len(questions))
        )
        places = sorted(range(len(questions)), key=lambda place: prompt_key(questions[place].row))[:most]
        return [questions[place] for place in sorted(places)]

    def _rendered(
        self, questions: Sequence[_Question], renderers: Sequence[Renderer], context: int | None
    ) -> list[_Question]:
        """A row that one model cannot be asked is left out for all. No prompt is shortened."""
        instructions = [tool_instructions(model.tools) if model.tools else "" for model in self._models]
        rendered = []
        for each in questions:
            examples = [
                render_row("prompt", each.row, renderer, _UNCUT, told)
                for renderer, told in zip(renderers, instructions, strict=True)
            ]
            longest = max(len(example.prompt) for example in examples)
            if problems := [example.problem for example in examples if example.problem]:
                self._leave_out(each.row, problems[0].cause)
            elif context and longest >= context:
                cause = tr(
                    "its prompt has {tokens:,} tokens, and a model reads at most {most:,}",
                    tokens=longest,
                    most=context,
                )
                self._leave_out(each.row, cause)
            else:
                starts = tuple(Start(cast(Problem, example.row), example.prompt) for example in examples)
                rendered.append(replace(each, starts=starts))
        return rendered

    def _leave_out(self, row: Problem, cause: str) -> None:
        self._left_out.append(RowProblem(row.number, cause, "", excerpt=prompt_text(row.prompt)))

    def _mention_rows(self, questions: Sequence[_Question]) -> None:
        self._left_out.sort(key=lambda problem: problem.row)
        named = joined(" | ", map(str, self._left_out[:_ROWS_NAMED]))
        if not questions:
            raise InputError("No row can be scored. {named}", named=named)
        if self._left_out:
            self._warnings.append(
                tr(
                    "Rows left out for every model: {count:,}. {named}",
                    count=len(self._left_out),
                    named=named,
                )
                + (" | …" if len(self._left_out) > _ROWS_NAMED else "")
            )
        for place in range(len(self._models)):
            if numbers := [each.row.number for each in questions if place in each.trained]:
                self._warnings.append(
                    tr(
                        "{model}: {count:,} of the {total:,} rows were in its training data (rows {rows}), "
                        "so its score is optimistic. Turn on skip_trained_rows to leave them out.",
                        model=LETTERS[place],
                        count=len(numbers),
                        total=len(questions),
                        rows=some_rows(numbers),
                    )
                )

    def _response_length(
        self, questions: Sequence[_Question], renderer: Renderer, context: int | None
    ) -> int:
        """What training would choose for these rows, and no less than any of the runs had."""
        sample = questions[:: max(1, len(questions) // _SOLUTIONS_MEASURED)]
        solutions = [
            len(renderer.tool_output_ids(text)) + 1 for each in sample if (text := demonstration(each.row))
        ]
        longest = max(len(start.prompt) for each in questions for start in each.starts)
        lengths = automatic.from_lengths(self._as_experiment(self._models[-1]), longest, solutions, context)
        return max(lengths["algorithm.max_new_tokens"], *(model.response_length for model in self._models))

    def _as_experiment(self, model: Candidate) -> LanguageExperiment:
        """One that would sample from this model and score it as the evaluation does."""
        task = {
            "kind": "language",
            "dataset": self._dataset,
            "reward": self._questions.reward,
            "trust_remote_code": model.is_trusted,
        }
        algorithm = {"name": "grpo", "tools": model.tools.tools if model.tools else ()}
        return cast(LanguageExperiment, validate({"task": task, "algorithm": algorithm}))

    def _key(self, askings: Sequence[Asking]) -> str:
        facts: list[Any] = [__version__, version("torch"), version("transformers"), self._device.label]
        facts += [self._settings, self._questions.reward]
        for asking in askings:
            model = asking.candidate
            facts += [model_digest(model.files), model.four_bit, model.tools, asking.decoding]
            facts += named_digests(self._as_experiment(model), self._reward_store)
            facts += [(start.row.number, attempt_at(start.row, ""), start.prompt) for start in asking.starts]
        digest = hashlib.sha256()
        for fact in facts:
            digest.update(repr(fact).encode(errors="backslashreplace"))
        return digest.hexdigest()[:24]

    def _header(self, response_length: int) -> Header:
        fixed = tuple(model_text(each.model) for each in self._models)
        return Header(
            created=time.time(),
            request=self._request.model_copy(update={"models": fixed}),
            names=list(self._request.models),
            titles=[each.title for each in self._models],
            dataset=self._questions.title,
            reward=" + ".join(map(_reward_title, self._questions.reward)),
            max_new_tokens=response_length,
            notices=self._notices,
            warnings=self._warnings,
        )


def _reward_title(part: RewardPart) -> str:
    name = part.function.rpartition(":")[2] if part.kind == "function" else part.kind
    return name if part.weight == 1 else f"{part.weight:g} × {name}"


def _shown(question: _Question) -> DatasetRow:
    row = question.starts[0].row if isinstance(question.row, CodeRow) else question.row
    prompt, expected = prompt_text(row.prompt), expected_text(attempt_at(row, "").extra)
    return DatasetRow(number=row.number, prompt=prompt, expected=expected, trained=question.trained)


def _shown_left_out(problem: RowProblem) -> DatasetRow:
    return DatasetRow(number=problem.row, prompt=problem.excerpt, left_out=problem.cause)
