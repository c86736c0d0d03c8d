"""The models of an evaluation: their files, and the way in which each is asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import cast

from workbench.data.prompting import AS_TRAINED
from workbench.evaluation.chat.answers import find_chat_model, rounded_layers
from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel
from workbench.evaluation.chat.tools import tool_settings
from workbench.evaluation.dataset.overlap import lineage, model_before
from workbench.evaluation.dataset.records import LETTERS
from workbench.evaluation.dataset.request import EvaluationSettings, Request, read_model
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.online import GrpoSettings, OnlineAlgorithm
from workbench.experiment.validation import validate
from workbench.models.loading import load_renderer, refuse_wrong_head
from workbench.models.rendering import Renderer
from workbench.models.sources import Announce, ModelFiles
from workbench.runs.run import RECORD_FILE, Run
from workbench.runs.store import Entry, RunStore
from workbench.system import code_guard
from workbench.system.errors import InputError
from workbench.system.translation import tr

_PROMPTING = {"chat_template", "system_prompt", "template_args"}


@dataclass(frozen=True)
class Candidate:
    model: ChatModel
    """With a run's folder and a fixed checkpoint, so that it names the same weights from anywhere."""
    title: str
    files: ModelFiles
    renderer: Renderer
    is_trusted: bool
    """Whether its own code may run."""
    tools: OnlineAlgorithm | None
    """The settings of its tools, if it has any."""
    response_length: int = 0
    """The longest response that its run sampled."""
    four_bit: tuple[str, ...] = ()
    """The layers to hold in four bits, as the run did that began from it."""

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
    runs = {place: run for place, model in enumerate(models) if (run := store.lookup(model.model))}
    starts = {read_model(store, model_before(lineage(run)[-1])): place for place, run in runs.items()}
    found: dict[int, Candidate] = {}
    for place in sorted(range(len(models)), key=lambda place: place not in runs):
        later = None if place in runs else starts.get(models[place])
        found[place] = _candidate(
            store, models[place], request.settings, None if later is None else found[later], announce
        )
        if later is not None and _asking(found[place]) != (AS_TRAINED, None):
            notify(
                tr(
                    "{start} is the starting model of {run}, so it gets that run's system prompt, template "
                    "settings and tools.",
                    start=LETTERS[place],
                    run=LETTERS[later],
                )
            )
        if found[place].four_bit:
            notify(tr("{model} is held in four bits, as it was when its run began.", model=LETTERS[place]))
        if request.settings.system_prompt or request.settings.template_args:
            for notice in found[place].renderer.notices:
                notify(f"{LETTERS[place]}: " + notice)
    return [found[place] for place in range(len(models))]


def unequal_asking(models: Sequence[Candidate]) -> list[str]:
    """A warning, if the models differ by more than their weights and their own templates."""
    others = [LETTERS[place] for place, each in enumerate(models) if _asking(each) != _asking(models[0])]
    warning = tr(
        "The system prompt, template settings or tools of {models} differ from those of A. To ask all alike, "
        "set system_prompt, template_args, chat_template or tools.",
        models=", ".join(others),
    )
    return [warning] if others else []


def _candidate(
    store: RunStore,
    model: ChatModel,
    settings: EvaluationSettings,
    later: Candidate | None,
    announce: Announce,
) -> Candidate:
    """`later` is the run that began from it."""
    files = find_chat_model(store, model, announce)
    refuse_wrong_head(files, "causal", setting="")
    title, length = PureWindowsPath(model.model).name or model.model, 0
    prompting, is_trusted, tools = AS_TRAINED, False, None
    if later:
        prompting, is_trusted, tools = later.renderer.prompting, later.is_trusted, later.tools
    if run := store.lookup(model.model):
        experiment, name = cast(LanguageExperiment, run.experiment()), Entry.read(run).name
        prompting, is_trusted = experiment.task.prompting, experiment.task.trust_remote_code
        tools = tool_settings(experiment)
        if isinstance(experiment.algorithm, OnlineAlgorithm):
            length = experiment.algorithm.max_new_tokens or 0
        if model.checkpoint == BEFORE_TRAINING:
            model, title = ChatModel(str(run.path), BEFORE_TRAINING), tr("{name}, before training", name=name)
        else:
            title = tr("{name}, step {step:,}", name=name, step=files.step)
            model = ChatModel(str(run.path), str(files.step))
    if settings.tools is not None:
        tools = GrpoSettings(tools=settings.tools) if settings.tools else None
    chosen = settings.model_dump(include=_PROMPTING, exclude_none=True)
    validate({"task": {"kind": "language", **chosen}})
    is_trusted = is_trusted or settings.trust_remote_code
    if settings.trust_remote_code:
        code_guard.permit(code_guard.MODEL_CODE)
    renderer = load_renderer(files, is_trusted, replace(prompting, **chosen), setting="")
    return Candidate(model, title, files, renderer, is_trusted, tools, length, rounded_layers(store, model))


def _asking(candidate: Candidate) -> object:
    return candidate.renderer.prompting, candidate.tools and candidate.tools.tools
