"""Writing a comparison in the form that a file's name asks for."""

import secrets
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from workbench.analysis.comparison.benchmark import benchmark_of
from workbench.analysis.comparison.verdicts import Comparison
from workbench.analysis.curves.shapes import STEPS
from workbench.analysis.exports.request import Request
from workbench.analysis.exports.results_table import TABLE_FORMATS
from workbench.analysis.exports.tables import write_bands, write_curves
from workbench.runs.inputs import refuse_overwriting
from workbench.system.errors import InputError, writing

if TYPE_CHECKING:
    from workbench.analysis.exports.paper import Format

Form = Literal["by name", "table", "aggregates", "profiles", "bands", "events"]
"""What the file's name asks for; algorithms by tasks; either figure of normalised scores; the groups' curves
as CSV; or a folder for TensorBoard."""

_FIGURES = (".pdf", ".svg", ".png")
_SUFFIXES: dict[Form, tuple[str, ...]] = {
    "by name": (".html", *_FIGURES, ".csv"),
    "table": tuple(TABLE_FORMATS),
    "aggregates": _FIGURES,
    "profiles": _FIGURES,
}


def check(comparison: Comparison, request: Request, path: Path, form: Form = "by name") -> None:
    """Raises InputError for an export that cannot be made, or that would replace an input."""
    files = [path]
    if form == "events":
        from workbench.analysis.exports.events import event_files

        files = list(event_files(comparison.cohorts, path))
    refuse_overwriting(files, request.runs)
    if form in _SUFFIXES and path.suffix.lower() not in _SUFFIXES[form]:
        endings = ", ".join(_SUFFIXES[form])
        raise InputError(f"'{path.name}' is no kind of export. End its name with one of {endings}.")
    if form == "table" and not any(each.estimate.count for each in comparison.cohort_scores):
        raise InputError("These runs have no scores yet, so there is no table to write.")
    if form in ("aggregates", "profiles") and not (benchmark := benchmark_of(comparison)).overall:
        raise InputError(
            "This figure needs an algorithm's runs on two tasks or more. {notes}",
            notes=" ".join(benchmark.notes),
        )
    if form == "bands" and request.against != STEPS:
        raise InputError("Bands are listed by step. Draw the curves against steps to export them.")


def export(request: Request, path: Path, form: Form = "by name") -> list[str]:
    """Read the runs and write them. The window calls this in its service process."""
    comparison = request.read()
    check(comparison, request, path, form)
    return save(comparison, request, path, form)


def save(comparison: Comparison, request: Request, path: Path, form: Form = "by name") -> list[str]:
    """Write an export that has passed `check`. Returns notes on the result."""
    with writing(path):
        if form == "events":
            from workbench.analysis.exports.events import write_events

            write_events(comparison.cohorts, path)
            return []
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{secrets.token_hex(4)}.part")
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                _write(comparison, request, form, path.suffix.lower(), draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    notes = [str(warning.message) for warning in caught if warning.category is UserWarning]
    return list(dict.fromkeys(note for note in notes if not note.startswith("Glyph")))


def _write(comparison: Comparison, request: Request, form: Form, suffix: str, path: Path) -> None:
    # matplotlib takes half a second to import.
    if form == "table":
        path.write_bytes(TABLE_FORMATS[suffix](benchmark_of(comparison)).encode())
    elif form == "bands":
        write_bands(comparison, request, path)
    elif suffix == ".csv":
        write_curves(comparison.cohorts, path)
    elif suffix == ".html":
        from workbench.analysis.exports.report import report

        path.write_bytes(report(comparison, request))
    elif form == "by name":
        from workbench.analysis.exports.figures import curves_figure

        path.write_bytes(curves_figure(comparison, request, cast("Format", suffix[1:])))
    else:
        from workbench.analysis.exports.task_figures import aggregates_figure, profiles_figure

        figure = aggregates_figure if form == "aggregates" else profiles_figure
        path.write_bytes(figure(benchmark_of(comparison), request.width, cast("Format", suffix[1:])))
