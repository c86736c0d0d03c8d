"""Lists of choices that are offered again and again, without losing the user's."""

from collections.abc import Mapping
from typing import Any

from workbench.ui.widgets.basic import ComboBox, tooltip


def refill(box: ComboBox, choices: Mapping[Any, str], wanted: object = None) -> None:
    """Offer `choices`, titles by value, and keep the current one. It leaves an unchanged, open list alone."""
    wanted = box.currentData() if wanted is None else wanted
    if list(choices.items()) != [(box.itemData(i), box.itemText(i)) for i in range(box.count())]:
        box.clear()
        for value, title in choices.items():
            box.addItem(title, value)
    box.setCurrentIndex(max(0, box.findData(wanted)))


class Chooser(ComboBox):
    """Keeps the user's choice while it is on offer, and otherwise takes the first."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(name)
        self.setToolTip(tooltip(tip or name))
        self._offered: list[tuple[str, str]] = []
        self._wish = ""
        self.activated.connect(self._remember)

    @property
    def value(self) -> str:
        return str(self.currentData() or "")

    def offer(self, titles: dict[str, str]) -> None:
        if list(titles.items()) != self._offered and not self.view().isVisible():
            self._offered = list(titles.items())
            refill(self, titles, self._wish)

    def _remember(self) -> None:
        self._wish = self.value
