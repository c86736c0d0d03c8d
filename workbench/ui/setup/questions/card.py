"""The card of one question, and the switch that lets it take several answers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from workbench.system.translation import tr
from workbench.ui.widgets.basic import Button, Card, ElidedLabel, label
from workbench.ui.widgets.layouts import clear, column, row


class Question(Card):
    def __init__(self, number: int, title: str, *beside: QWidget) -> None:
        super().__init__()
        disc = label(str(number), "step")
        disc.setFixedSize(22, 22)
        disc.setAlignment(Qt.AlignmentFlag.AlignCenter)
        heading = row(disc, (ElidedLabel(title, "heading"), 1), *beside, spacing=9)
        heading.addStrut(26)
        self._body, self._form = column(spacing=8), column()
        self.setLayout(column(heading, self._body, self._form, spacing=8, margins=(16, 10, 16, 6)))

    def add(self, *parts: QWidget | QLayout) -> None:
        for part in parts:
            self._body.addLayout(part) if isinstance(part, QLayout) else self._body.addWidget(part)

    def show_form(self, form: QWidget) -> None:
        clear(self._form)
        self._form.addWidget(form)


def several_switch(name: str) -> Button:
    """`name` is for a screen reader, since the page has two."""
    tip = tr("Tick several, and each is trained with its own recommended settings")
    switch = Button(tr("Compare several"), icon="layers", role="quiet", tip=tip)
    switch.setAccessibleName(name)
    switch.setCheckable(True)
    return switch


def after_a_click(picked: list[str], value: str, is_varied: bool) -> list[str]:
    """A click chooses one value, or where there may be several, ticks or unticks it. The last one stays."""
    if not is_varied:
        return [value]
    return ([each for each in picked if each != value] or picked) if value in picked else [*picked, value]
