"""Says how generated code is isolated on this machine, and asks before it runs without a full sandbox."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from workbench.experiment.language.rewards import RewardPart
from workbench.sandbox.isolation import Isolation, detect_isolation, withdraw_agreement
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Call, in_thread
from workbench.ui.widgets.basic import Card, label, set_tone
from workbench.ui.widgets.layouts import column


class SandboxNotice(Card):
    """Hidden while no part of the reward runs programs."""

    changed = Signal()
    """The user agreed, or took that back."""

    def __init__(self) -> None:
        super().__init__("banner")
        self.statement = label(tr("Checking this machine's sandbox…"), wrap=True)
        self.agreement = QCheckBox(tr("Run generated code anyway"))
        self.agreement.clicked.connect(self._decide)
        self.setLayout(column(self.statement, self.agreement, spacing=6, margins=(12, 7, 8, 7)))
        self._isolation: Isolation | None = None
        self._detection: Call | None = None
        self.agreement.hide()
        self.hide()

    def show_for(self, parts: Sequence[RewardPart]) -> None:
        wanted = any(part.runs_programs for part in parts)
        self.setVisible(wanted)
        if wanted and self._isolation:
            self._show_isolation(self._isolation)
        elif wanted and self._detection is None:
            self._detection = in_thread(detect_isolation)
            self._detection.done.connect(self._show_isolation)
            self._detection.failed.connect(self._complain)

    def _show_isolation(self, isolation: Isolation) -> None:
        self._isolation = isolation
        self.statement.setText(isolation.statement())
        self.agreement.setVisible(bool(isolation.mechanism and isolation.missing))
        self.agreement.setChecked(isolation.is_allowed)
        set_tone(self, "warning" if isolation.missing else "success")

    def _decide(self, agrees: bool) -> None:
        if self._isolation is None:
            return
        try:
            self._isolation.agree() if agrees else withdraw_agreement()
        except InputError as error:
            self.agreement.setChecked(not agrees)
            self._complain(error)
            return
        self._show_isolation(self._isolation)
        self.changed.emit()

    def _complain(self, error: InputError) -> None:
        self.statement.setText(str(error))
        set_tone(self, "danger")
