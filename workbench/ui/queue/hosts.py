"""The machines that train over ssh: adding, checking and removing them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent

from workbench.jobs.remote.ssh.addresses import Address, remove_host
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, in_thread
from workbench.ui.doctor import DoctorDialog
from workbench.ui.queue.host_dialog import HostDialog
from workbench.ui.widgets.basic import Button, Card, ElidedLabel, Pill, confirmed, label, show_text
from workbench.ui.widgets.layouts import column, holding, row, scrolling

if TYPE_CHECKING:
    from workbench.jobs.remote.ssh.calling import Reach


class HostRow(Card):
    def __init__(self, address: Address, hosts: "HostsCard") -> None:
        super().__init__("inset")
        self.address, name = address, address.name
        self._destination, self._state = ElidedLabel(role="caption"), Pill()
        self._details = label(role="caption", wrap=True)
        self._details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        actions = (
            (tr("Check"), hosts.check, tr("See whether {name} answers, and which devices it has", name=name)),
            (
                tr("Test…"),
                hosts.examine,
                tr("Install on {name} if need be, and train a little there", name=name),
            ),
            (tr("Edit…"), hosts.edit, tr("Change how {name} is reached", name=name)),
            (tr("Remove"), hosts.remove, tr("Forget {name}", name=name)),
        )
        buttons = [Button(text, partial(act, name), role="tiny", tip=tip) for text, act, tip in actions]
        heading = row((ElidedLabel(name, "strong"), 1), self._state)
        parts = (heading, self._destination, self._details, row(*buttons, None, spacing=0))
        self.setLayout(column(*parts, spacing=3, margins=(10, 8, 8, 6)))
        self._state.hide()
        self._trouble = ""
        self.show_address(address)

    def show_address(self, address: Address) -> None:
        self.address = address
        self._destination.setText(address.destination)
        show_text(self._details, self._trouble or "\n".join(address.devices.values()))

    def hideEvent(self, event: QHideEvent) -> None:
        """By the time that the page is shown again, the last check proves nothing."""
        self._state.say("")

    def show_checking(self) -> None:
        self._state.say(tr("Checking…"))

    def show_reach(self, reach: "Reach") -> None:
        if not reach.reachable:
            self._state.say(tr("Not reachable"), "danger")
        else:
            self._state.say(
                *((tr("No Python"), "warning") if reach.trouble else (tr("Reachable"), "success"))
            )
        self._trouble = reach.trouble
        self.show_address(self.address.model_copy(update={"devices": reach.devices}))

    def show_failure(self, error: InputError) -> None:
        self._state.say("")
        self._trouble = str(error)
        self.show_address(self.address)


class HostsCard(Card):
    changed = Signal()
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        # Not a thread, because a host can take long to answer, and closing the window must not wait for it.
        self._service = Service(self)
        self.rows: dict[str, HostRow] = {}
        self._list = column()
        advice = tr(
            "Add a machine that you reach with ssh, then choose it as the Host in Set up. Training there "
            "continues while this machine sleeps."
        )
        self._advice = label(advice, "caption", wrap=True)
        add = Button(tr("Add a host…"), partial(self.edit, None), icon="plus", role="quiet")
        heading = row(label(tr("Hosts"), "heading"), None, add)
        body = scrolling(holding(column(self._advice, self._list, None)))
        self.setLayout(column(heading, (body, 1), spacing=8, margins=(14, 10, 10, 12)))

    def show_hosts(self, addresses: Sequence[Address]) -> None:
        for gone in self.rows.keys() - {address.name for address in addresses}:
            self.rows[gone].hide()
            self.rows.pop(gone).deleteLater()
        for address in addresses:
            self._row(address).show_address(address)
        self._advice.setVisible(not addresses)

    def check(self, name: str) -> None:
        (shown := self.rows[name]).show_checking()
        call = self._service.call("workbench.jobs.remote.ssh.calling:check_host", shown.address)
        call.done.connect(shown.show_reach)
        call.failed.connect(shown.show_failure)

    def examine(self, name: str) -> None:
        DoctorDialog(self, name).open()

    def edit(self, name: str | None) -> None:
        dialog = HostDialog(self, self.rows[name].address if name else None)
        dialog.saved.connect(self._take)
        dialog.open()

    def remove(self, name: str) -> None:
        consequence = tr(
            "Nothing there is deleted, and any job continues. Checkpoints that were left there cannot be "
            "fetched until you add it again."
        )
        if confirmed(
            self, tr("Remove the host {name}?", name=name), consequence, tr("Remove"), tr("Keep it")
        ):
            call = in_thread(partial(remove_host, name))
            call.done.connect(self.changed)
            call.failed.connect(self.failed)

    def _take(self, address: Address) -> None:
        self._row(address).show_address(address)
        self.changed.emit()
        self.check(address.name)

    def _row(self, address: Address) -> HostRow:
        if address.name not in self.rows:
            self.rows[address.name] = HostRow(address, self)
            self._list.addWidget(self.rows[address.name])
        return self.rows[address.name]
