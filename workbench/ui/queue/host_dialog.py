"""The dialog that adds an ssh host, or changes one."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from workbench.jobs.remote.ssh.addresses import Address, add_host
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.widgets.basic import Banner, Button, label, named, set_tone, titled
from workbench.ui.widgets.layouts import column, holding, row


class HostDialog(QDialog):
    saved = Signal(object)
    """Carries the Address."""

    def __init__(self, parent: QWidget, address: Address | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title := tr("Edit the host") if address else tr("Add a host"))
        fields = {
            "name": (tr("Name"), "gpu"),
            "destination": (tr("Destination"), tr("user@machine, or a name from your ssh config")),
            "ssh_config": (tr("ssh config (optional)"), "~/.ssh/config"),
            "python": (tr("Python there (optional)"), tr("one whose torch is to be used")),
            "folder": (tr("Folder there (optional)"), tr("the home folder")),
        }
        self._lines, parts = dict[str, QLineEdit](), []
        for key, (name, example) in fields.items():
            line = self._lines[key] = named(QLineEdit(getattr(address, key, "")), name, key)
            line.setPlaceholderText(example)
            browse = [Button(clicked=self._browse, icon="open", tip=tr("Choose a file"))] * (
                key == "ssh_config"
            )
            parts.append(titled(name, holding(row((line, 1), *browse, spacing=4))))
        self._lines["name"].setReadOnly(address is not None)  # Runs know their host by its name.
        advice = tr(
            "Your own ssh keys and config are used, so ssh must get there without asking for anything."
        )
        self.banner = Banner()
        save = Button(tr("Save") if address else tr("Add"), self._save, role="primary")
        save.setDefault(True)
        heading = (label(title, "title"), label(advice, "muted", wrap=True))
        buttons = row(None, Button(tr("Cancel"), self.reject), save)
        self.setLayout(column(*heading, *parts, self.banner, None, buttons, spacing=10, margins=16))
        self.setMinimumWidth(460)
        self._lines["destination" if address else "name"].setFocus()

    def _browse(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Choose a file"), self._lines["ssh_config"].text())[
            0
        ]:
            self._lines["ssh_config"].setText(name)

    def _save(self) -> None:
        call = in_thread(partial(add_host, **{key: line.text() for key, line in self._lines.items()}))
        call.done.connect(self._take)
        call.failed.connect(self._refuse)

    def _take(self, address: Address) -> None:
        self.saved.emit(address)
        self.accept()

    def _refuse(self, error: InputError) -> None:
        problem = error.problems[0]
        self.banner.say(problem.message, "danger")
        self.adjustSize()
        for key, line in self._lines.items():
            set_tone(line, "danger" if key == problem.setting else "")
            if key == problem.setting:
                line.setFocus()
