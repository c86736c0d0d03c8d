"""How the cohorts of a comparison look, the same in its list, plots and tables."""

from PySide6.QtGui import QColor

from workbench.ui.widgets.theme import theme


def colour_at(place: int) -> QColor:
    return theme().run_colour(place)


def is_dashed(place: int) -> bool:
    """An earlier cohort has the same colour."""
    return place >= len(theme().colours.runs)
