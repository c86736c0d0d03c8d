"""The first usable row of an experiment's dataset, as a few lines for a preview."""

from typing import cast

from workbench.data.loading import refusal
from workbench.data.reading import is_here
from workbench.data.rows import RowProblem, prompt_text, responses
from workbench.data.scan import scan
from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.system.translation import tr


def first_row(document: Document) -> dict[str, str]:
    """Its texts by their roles, or else a message with no role."""
    experiment = cast(LanguageExperiment, validate({key: document[key] for key in ("task", "algorithm")}))
    source = experiment.task.data_source(experiment.algorithm.data_kind)
    if source.name not in STARTER_SETS and not is_here(source.name):
        return {
            "": tr(
                "This is not a file on this machine, so it will be looked for on the hub when training "
                "starts."
            )
        }
    for item in scan(source):
        if not isinstance(item, RowProblem):
            texts = {"prompt": prompt_text(item.prompt)} | responses(item)
            return {role.capitalize(): _start_of(text) for role, text in texts.items() if text}
        if item.broken and not source.skip_broken_rows:
            raise refusal(item, source)
    return {"": tr("It has no usable rows.")}


def _start_of(text: str, length: int = 140) -> str:
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[:length].rstrip() + "…"
