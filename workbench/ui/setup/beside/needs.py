"""The line that says, before Start, how much memory and disk a control run needs."""

from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.control.needs import Needs
from workbench.experiment.settings import Document
from workbench.system.errors import Problem
from workbench.ui.background.calls import Service, no_call
from workbench.ui.widgets.basic import label, show_text, tooltip
from workbench.ui.widgets.layouts import column

_SETTLE_MS = 400


class NeedsLine(QWidget):
    answered = Signal()

    def __init__(self, service: Service, runs: Path) -> None:
        """`service` has already made the environment."""
        super().__init__()
        self.problems: list[Problem] = []
        """Why the run cannot fit, for the form to show beside the setting."""
        self.line = label(role="caption", wrap=True)
        self._service, self._runs, self._call = service, runs, no_call()
        self._document: Document | None = None
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settled.timeout.connect(self._ask)
        self.setLayout(column(self.line))
        self.hide()

    def follow(self, document: Document | None) -> None:
        """Call it on every edit, with None while the environment has not been made."""
        wanted = document and document | {"name": "", "seed": 0}
        if wanted != self._document:
            self._document, self.problems = wanted, []
            self._call.cancel()
            self._settled.start()
            if not wanted:
                self.hide()

    def _ask(self) -> None:
        if self._document:
            target = "workbench.control.estimating:estimate_for_set_up"
            self._call = self._service.call(target, self._document, self._runs)
            self._call.done.connect(self._show)
            self._call.failed.connect(lambda _: self.hide())  # The form says what is wrong.

    def _show(self, needs: Needs) -> None:
        show_text(self.line, needs.in_brief())
        self.setToolTip(tooltip(needs.in_full()))
        self.show()
        if needs.shortage:
            self.problems = [needs.shortage]
            self.answered.emit()
