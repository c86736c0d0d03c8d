"""The models of an evaluation: their files, and the way in which each is asked."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import cast

from workbench.evaluation.chat.answers import find_chat_model
from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel
from workbench.evaluation.chat.tools import tool_settings
from workbench.evaluation.dataset.overlap import lineage
from workbench.evaluation.dataset.records import LETTERS
from workbench.evaluation.dataset.request import EvaluationSettings, Request, read_model
from workbench.experiment.language.experiment import LanguageExperiment, LanguageTask
from workbench.experiment.language.online import GrpoSettings, OnlineAlgorithm
from workbench.models.loading import refuse_wrong_head
from workbench.models.sources import Announce, ModelFiles
from workbench.runs.run import RECORD_FILE, Run
from workbench.runs.store import Entry, RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr

_PROMPT_FORMAT = {"chat_template"}


@dataclass(frozen=True)
class Candidate:
    model: ChatModel
    """With a run's folder and a fixed checkpoint, so that it names the same weights from anywhere."""
    title: str
    files: ModelFiles
    task: LanguageTask
    """Its settings for prompts, and whether the model's own code may run."""
    tools: OnlineAlgorithm | None
    """The settings of its tools, if it has any."""
    response_length: int = 0
    """The longest response that its run sampled."""

    @property
    def trained_by(self) -> list[Run]:
        """The runs that hold its weights and its adapters."""
        folders = (self.files.weights, *self.files.adapters)
        return [run for folder in folders if (run := run_holding(folder))]


def run_holding(checkpoint: Path) -> Run | None:
    is_in_run = checkpoint.parent.name == "checkpoints" and (checkpoint.parents[1] / RECORD_FILE).is_file()
    return Run(checkpoint.parents[1]) if is_in_run else None


def find_models(
    store: RunStore, request: Request, announce: Announce, notify: Callable[[str], None]
) -> list[Candidate]:
    """A hub model or a folder that one of the runs began from is asked as that run asks."""
    if not 0 < len(request.models) <= len(LETTERS):
        raise InputError("Name between 1 and {most} models.", most=len(LETTERS))
    models = [read_model(store, name) for name in request.models]
    found = [_candidate(store, model, request.settings, announce) for model in models]
    runs = {place: run for place, model in enumerate(models) if (run := store.lookup(model.model))}
    starts = {read_model(store, _first_model(run)): place for place, run in runs.items()}
    for place, model in enumerate(models):
        if place not in runs and model in starts:
            own, later = found[place], found[starts[model]]
            found[place] = replace(own, task=later.task, tools=later.tools)
            if _asking(own) != _asking(later):
                notify(
                    tr(
                        "{start} is the starting model of {run}, so it gets that run's system prompt, "
                        "template settings and tools.",
                        start=LETTERS[place],
                        run=LETTERS[starts[model]],
                    )
                )
    if others := [LETTERS[place] for place, each in enumerate(found) if _asking(each) != _asking(found[0])]:
        notify(
            tr(
                "The system prompt, template settings or tools of {models} differ from those of A. To ask "
                "all alike, set system_prompt, template_args, chat_template or tools.",
                models=", ".join(others),
            )
        )
    return found


def _candidate(
    store: RunStore, model: ChatModel, settings: EvaluationSettings, announce: Announce
) -> Candidate:
    files = find_chat_model(store, model, announce)
    refuse_wrong_head(files, "causal", setting="")
    title, task, tools, length = PureWindowsPath(model.model).name or model.model, LanguageTask(), None, 0
    if run := store.lookup(model.model):
        experiment, name = cast(LanguageExperiment, run.experiment()), Entry.read(run).name
        task, tools = experiment.task, tool_settings(experiment)
        if isinstance(experiment.algorithm, OnlineAlgorithm):
            length = experiment.algorithm.max_new_tokens or 0
        if model.checkpoint == BEFORE_TRAINING:
            model, title = ChatModel(str(run.path), BEFORE_TRAINING), tr("{name}, before training", name=name)
        else:
            title = tr("{name}, step {step:,}", name=name, step=files.step)
            model = ChatModel(str(run.path), str(files.step))
    chosen = settings.model_dump(include=_PROMPT_FORMAT, exclude_none=True)
    chosen["trust_remote_code"] = task.trust_remote_code or settings.trust_remote_code
    if settings.tools is not None:
        tools = GrpoSettings(tools=settings.tools) if settings.tools else None
    return Candidate(model, title, files, task.model_copy(update=chosen), tools, length)


def _first_model(run: Run) -> str:
    return str(lineage(run)[-1].document()["task"]["model"])


def _asking(candidate: Candidate) -> object:
    return candidate.task.model_dump(include=_PROMPT_FORMAT), candidate.tools and candidate.tools.tools
