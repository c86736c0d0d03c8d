"""The notes beside the form: what the algorithm optimises, and what the focused setting means."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from workbench.experiment.base import Algorithm
from workbench.experiment.search.axes import value_text
from workbench.system.translation import tr
from workbench.ui.setup.form import Part
from workbench.ui.widgets.basic import label, show_text
from workbench.ui.widgets.layouts import column


class Explainer(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._title = label(role="heading", wrap=True)
        self._objective = label(role="formula", wrap=True)
        self._objective.setTextFormat(Qt.TextFormat.RichText)
        self._explanation = label(role="muted", wrap=True)
        self._setting = label(role="heading", wrap=True)
        self._help = label(role="muted", wrap=True)
        self._key = label(role="caption", wrap=True)
        about_setting = column(self._setting, self._help, self._key, spacing=4, margins=(0, 14, 0, 0))
        parts = (self._title, self._objective, self._explanation, about_setting, None)
        self.setLayout(column(*parts, margins=(6, 13, 0, 0)))
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)

    def show_algorithm(self, algorithm: Algorithm) -> None:
        self._title.setText(tr("How {title} works", title=tr(algorithm.title)))
        # Lines break between terms, not inside a sum such as 1 + ε.
        formula = re.sub(r"(\w) ([+−]) (\w)", r"\1&nbsp;\2&nbsp;\3", algorithm.objective)
        self._objective.setText(re.sub(r" ([])])", r"&nbsp;\1", formula.replace(" &nbsp; ", "<br>")))
        self._explanation.setText(tr(algorithm.explanation))
        self._explain("", tr("Click a setting to read what it does."), "")

    def _follow_focus(self, _: QWidget | None, widget: QWidget | None) -> None:
        while widget is not None and not isinstance(widget, Part):
            widget = widget.parentWidget()
        if widget is not None:
            key = tr("In a file: {key}", key=widget.key)
            recommendation = widget.binding.draft.recommendation
            if recommendation and (reason := recommendation.reason_for(widget.key)):
                value = recommendation.advised[widget.key]
                why = tr("Recommended: {value}. {reason}", value=value_text(value), reason=reason)
                key = f"{reason if widget.description.group else why}\n\n{key}"
            self._explain(tr(widget.description.label), tr(widget.description.help), key)

    def _explain(self, title: str, help: str, key: str) -> None:
        for widget, text in ((self._setting, title), (self._help, help), (self._key, key)):
            show_text(widget, text)
