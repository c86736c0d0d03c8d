"""Writing a comparison in the form that a file's name asks for."""

import secrets
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, cast

from workbench.analysis.comparison.verdicts import Comparison
from workbench.analysis.exports.request import Request
from workbench.analysis.exports.tables import write_curves
from workbench.system.errors import InputError, writing

if TYPE_CHECKING:
    from workbench.analysis.exports.figures import Format

_SUFFIXES = (".html", ".pdf", ".svg", ".png", ".csv")


def check_name(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"'{path.name}' is no kind of export. End its name with one of {', '.join(_SUFFIXES)}."
        )


def export(request: Request, path: Path, as_events: bool = False) -> list[str]:
    """Read the runs and write them. The window calls this in its service process."""
    return save(request.read(), request, path, as_events)


def save(comparison: Comparison, request: Request, path: Path, as_events: bool = False) -> list[str]:
    """`as_events` takes `path` as a folder for TensorBoard. Returns notes on the result."""
    with writing(path):
        if as_events:
            from workbench.analysis.exports.events import write_events

            write_events(comparison.cohorts, path)
            return []
        check_name(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{secrets.token_hex(4)}.part")
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                _write(comparison, request, path.suffix.lower()[1:], draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    notes = [str(warning.message) for warning in caught if warning.category is UserWarning]
    return list(dict.fromkeys(note for note in notes if not note.startswith("Glyph")))


def _write(comparison: Comparison, request: Request, kind: str, path: Path) -> None:
    # matplotlib takes half a second to import.
    if kind == "csv":
        write_curves(comparison.cohorts, path)
    elif kind == "html":
        from workbench.analysis.exports.report import report

        path.write_bytes(report(comparison, request))
    else:
        from workbench.analysis.exports.figures import curves_figure

        path.write_bytes(curves_figure(comparison, request, cast("Format", kind)))
