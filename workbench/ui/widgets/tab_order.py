"""Tab follows the layout as it stands, rather than the order in which widgets happened to be made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QLayout, QScrollArea, QSplitter, QWidget


def move_focus(root: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`. Returns whether any control took the focus."""
    owners = list(_ancestors(root.window().focusWidget()))
    widgets = list(_laid_out(root, owners))[:: 1 if forward else -1]
    after = next((widgets.index(each) + 1 for each in owners if each in widgets), 0)
    stop = next(filter(_is_stop, widgets[after:] + widgets[:after]), None)
    if stop is None:
        return False
    stop.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    for area in _ancestors(stop):
        if isinstance(area, QScrollArea):
            area.ensureWidgetVisible(stop, 0, 30)
    return True


def _is_stop(widget: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.isVisible() and widget.isEnabled()


def _ancestors(widget: QWidget | None) -> Iterator[QWidget]:
    while widget is not None:
        yield widget
        widget = widget.parentWidget()


def _laid_out(part: QWidget | QLayout | None, owners: list[QWidget]) -> Iterator[QWidget]:
    """What is on show, and also the `owners` of the focus, which moves on when they are hidden."""
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _laid_out(item.widget() or item.layout(), owners)
    elif part is not None and (part.isVisible() or part in owners):
        yield part
        if isinstance(part, QScrollArea):
            yield from _laid_out(part.widget(), owners)
        elif isinstance(part, QSplitter):
            for index in range(part.count()):
                yield from _laid_out(part.widget(index), owners)
        elif not isinstance(part, QAbstractScrollArea):
            yield from _laid_out(part.layout(), owners)
