"""Where the queue's jobs train: on so much of this machine, or on a Ray cluster."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from workbench.jobs.queue.entries import MOST_CORES, MOST_GPUS, QueueState
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Button, Card, Segments, label, named, show_text, titled
from workbench.ui.widgets.layouts import column, holding, row


class ResourcesCard(Card):
    limits_chosen = Signal(object, object)
    cluster_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(276)
        self._shown: object = None
        self.kinds = Segments([tr("This machine"), tr("Ray cluster")])
        self.kinds.chosen.connect(self._choose_kind)
        self.cores = named(QLineEdit(), tr("Cores"), "cores")
        self.gpus = named(QLineEdit(), tr("GPUs"), "gpus")
        for line, most in ((self.cores, MOST_CORES), (self.gpus, MOST_GPUS)):
            line.setPlaceholderText(tr("all"))
            line.setMaxLength(len(str(most)))
            line.textEdited.connect(
                lambda text, line=line: line.setText("".join(filter(str.isdecimal, text)))
            )
            line.editingFinished.connect(self._choose_limits)
        self.address = named(QLineEdit(), tr("The cluster's address"), "cluster")
        self.address.setPlaceholderText("ray://head:10001")
        self.address.returnPressed.connect(self._choose_cluster)
        limits = row(titled(tr("Cores"), self.cores), titled(tr("GPUs"), self.gpus))
        shares = tr(
            "A small job takes one core, and borrows idle ones for more seeds. A large one takes a GPU if "
            "there is one, or else the whole CPU."
        )
        self._machine = holding(column(limits, label(shares, "caption", wrap=True)))
        advice = tr(
            "Start it with ray start, with the same RL Workbench on every node. "
            "Files go to the workers and curves come back, so no disk need be shared."
        )
        use, address = (
            Button(tr("Use this cluster"), self._choose_cluster),
            titled(tr("Address"), self.address),
        )
        self._cluster = holding(column(address, use, label(advice, "caption", wrap=True)))
        self.error = label(role="error", wrap=True)
        self._cluster.hide()
        heading = label(tr("Where jobs train"), "heading")
        parts = (heading, self.kinds, self._machine, self._cluster, self.error)
        self.setLayout(column(*parts, spacing=10, margins=14))

    def show_state(self, state: QueueState) -> None:
        """Only a change, as from another window, overwrites what the user is typing."""
        if self._shown == (shown := (state.cores, state.gpus, state.cluster)):
            return
        self._shown = shown
        for line, limit in ((self.cores, state.cores), (self.gpus, state.gpus)):
            if not line.isModified():
                line.setText(str(limit or ""))
        self.address.setText(state.cluster or self.address.text())
        self.kinds.select(int(bool(state.cluster)))
        self._show_kind()

    def _show_kind(self) -> None:
        self._machine.setVisible(self.kinds.current() == 0)
        self._cluster.setVisible(self.kinds.current() == 1)
        show_text(self.error, "")

    def _choose_kind(self, index: int) -> None:
        self._show_kind()
        self.address.setFocus() if index else self.cluster_chosen.emit("")

    def _choose_limits(self) -> None:
        lines = (self.cores, self.gpus)
        self.limits_chosen.emit(*(int(line.text()) if line.text() else None for line in lines))
        for line in lines:
            line.setModified(False)

    def _choose_cluster(self) -> None:
        self.cluster_chosen.emit(self.address.text().strip())
