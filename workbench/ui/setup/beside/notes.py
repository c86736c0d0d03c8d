"""What the algorithm optimises or the focused setting means, and where the settings come from."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from workbench.experiment.base import Algorithm
from workbench.experiment.editing.draft import Draft
from workbench.experiment.search.axes import value_text
from workbench.system.translation import tr
from workbench.ui.setup.form import Part
from workbench.ui.setup.questions.offer import label_of
from workbench.ui.widgets.basic import label, show_text
from workbench.ui.widgets.layouts import column, holding


class Notes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._algorithm: Algorithm | None = None
        self._title, self._text = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self._objective = label(role="formula", wrap=True)
        self._objective.setTextFormat(Qt.TextFormat.RichText)
        self._detail, self._reasons = label(role="caption", wrap=True), label(role="caption", wrap=True)
        heading = label(tr("Recommended settings"), "strong")
        self._advice = holding(column(heading, self._reasons, spacing=4, margins=(0, 8, 0, 0)))
        parts = (self._title, self._text, self._objective, self._detail, self._advice)
        self.setLayout(column(*parts, spacing=6, margins=(6, 2, 6, 0)))
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)

    def show_algorithm(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm
        # Lines break between terms, not inside a sum such as 1 + ε.
        formula = re.sub(r"(\w) ([+−]) (\w)", r"\1&nbsp;\2&nbsp;\3", algorithm.objective)
        formula = re.sub(r" ([])])", r"&nbsp;\1", formula.replace(" &nbsp; ", "<br>"))
        self._explain(
            tr("How {title} works", title=tr(algorithm.title)), tr(algorithm.explanation), formula, ""
        )

    def show_advice(self, draft: Draft, is_busy: bool) -> None:
        lines = [tr("Looking at the task…")] if is_busy else []
        lines += [advice.reason for advice in draft.recommendation.advice] if draft.recommendation else []
        if own := ", ".join(label_of(draft, key) for key in draft.overruled()):
            lines.append(tr("Your own values stay: {settings}.", settings=own))
        self._reasons.setText("\n".join(lines))
        self._advice.setVisible(bool(lines))

    def _follow_focus(self, _: QWidget | None, widget: QWidget | None) -> None:
        if widget is None or not self.isVisible() or not self._algorithm:
            return
        while widget is not None and not isinstance(widget, Part):
            widget = widget.parentWidget()
        if widget is None:
            self.show_algorithm(self._algorithm)
            return
        detail = tr("In a file: {key}", key=widget.key)
        recommendation = widget.binding.draft.recommendation
        if recommendation and (reason := recommendation.reason_for(widget.key)):
            value = value_text(recommendation.advised[widget.key])
            why = tr("Recommended: {value}. {reason}", value=value, reason=reason)
            detail = f"{reason if widget.description.group else why}\n{detail}"
        self._explain(tr(widget.description.label), tr(widget.description.help), "", detail)

    def _explain(self, *texts: str) -> None:
        for widget, text in zip((self._title, self._text, self._objective, self._detail), texts, strict=True):
            show_text(widget, text)
