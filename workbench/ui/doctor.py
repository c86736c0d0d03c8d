"""The dialog that checks whether this machine, or a host, is ready to train."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QProgressBar, QWidget

from workbench.doctor.check import Check
from workbench.jobs.remote.ssh.addresses import host_names
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Service
from workbench.ui.widgets.basic import Banner, Button, ComboBox, Pill, card, label, named, shortcut, titled
from workbench.ui.widgets.layouts import clear, column, holding, lattice, row, scrolling

_DEVICES = ("auto", "cpu", "cuda", "cuda:1", "cuda:2", "cuda:3", "mps")


class DoctorDialog(QDialog):
    """It begins at once. The checks run in a process of their own, which ends with them."""

    def __init__(self, parent: QWidget, host: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Check a machine"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(980, 660)
        self.checks: list[Check] = []
        self._service = Service(self)
        self.machine, self.device = ComboBox(tr("Machine")), ComboBox(tr("Device"))
        self.machine.addItem(tr("This machine"), "")
        for name in host_names():
            self.machine.addItem(name, name)
        self.machine.setCurrentIndex(max(0, self.machine.findData(host)))
        self.machine.setMinimumContentsLength(18)
        self.device.addItems(_DEVICES)
        for choice in (self.machine, self.device):
            choice.activated.connect(self.begin)
        self.verdict, self._rows = Banner(), lattice(8)
        self._rows.setColumnMinimumWidth(1, 260)  # Or the details would move as longer titles arrive.
        self._rows.setColumnStretch(2, 1)
        self._busy = named(QProgressBar(textVisible=False, maximum=0), tr("Checking"))
        results = scrolling(holding(column(self._rows, None, margins=(0, 0, 8, 0))))
        named(results, tr("Results")).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._copy = Button(tr("Copy the results"), self._copy_results, icon="clone", role="quiet")
        shortcut("Ctrl+C", results, self._copy.click)
        buttons = row(
            self._copy, None, Button(tr("Check again"), self.begin), Button(tr("Close"), self.reject)
        )
        choices = row(titled(tr("Machine"), self.machine), titled(tr("Device"), self.device), None)
        body = (card(column(results, margins=12)), 1)
        title = label(tr("Is it ready to train?"), "title")
        self.setLayout(
            column(title, choices, self.verdict, self._busy, body, buttons, spacing=10, margins=16)
        )
        self.finished.connect(self._service.stop)
        self.begin()

    def begin(self) -> None:
        self._service.stop()
        self.checks = []
        clear(self._rows)
        self._busy.show()
        self.verdict.say(tr("Checking. It trains a few updates, and takes up to a minute."))
        device = self.device.currentText()
        if host := self.machine.currentData():
            call = self._service.call("workbench.doctor.remote:follow_host", host, device)
        else:
            call = self._service.call("workbench.doctor.examination:examine", device)
        call.item.connect(self._take)
        call.done.connect(self._conclude)
        call.failed.connect(self._fail)

    def _take(self, check: Check | str) -> None:
        if isinstance(check, str):
            self.verdict.say(tr(check))
            return
        pill = Pill(tr("Passed"), "success") if check.passed else Pill(tr("Failed"), "danger")
        title, detail = tr(check.check), label(check.detail, "muted" if check.passed else "", wrap=True)
        detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for place, widget in enumerate((pill, label(title[:1].upper() + title[1:], "strong"), detail)):
            self._rows.addWidget(widget, len(self.checks), place, Qt.AlignmentFlag.AlignTop)
        self.checks.append(check)

    def _conclude(self) -> None:
        self._service.stop()  # It holds some of the device's memory.
        self._busy.hide()
        if failed := sum(not check.passed for check in self.checks):
            summary = tr(
                "{failed} of {count} checks failed. Each says what to do.",
                failed=failed,
                count=len(self.checks),
            )
            self.verdict.say(summary, "danger")
        else:
            self.verdict.say(tr("It is ready to train."), "success")

    def _fail(self, error: InputError) -> None:
        self._service.stop()
        self._busy.hide()
        self.verdict.show_error(error)

    def _copy_results(self) -> None:
        QApplication.clipboard().setText("\n".join(check.line() for check in self.checks))
