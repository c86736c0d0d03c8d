"""How the cohorts of a comparison look, the same in its plots and tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtGui import QColor

from workbench.analysis.comparison.cohorts import Cohort
from workbench.ui.widgets.theme import theme


@dataclass(frozen=True)
class CurveStyle:
    colour: QColor
    dashed: bool
    """An earlier cohort has the same colour."""


def curve_styles(cohorts: Sequence[Cohort]) -> list[CurveStyle]:
    found, taken = [], set()
    for cohort in cohorts:
        colour = theme().run_colour(cohort.colour, 0 if cohort.entries[1:] else cohort.group.record.seed)
        found.append(CurveStyle(colour, colour.name() in taken))
        taken.add(colour.name())
    return found
