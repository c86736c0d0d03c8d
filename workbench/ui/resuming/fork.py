"""The dialog that starts a new run from a checkpoint, with changed settings."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.jobs.forking import Branching, branchings, can_change, prepare_fork
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.resuming.dialog import Prepare, RestartDialog
from workbench.ui.widgets.basic import ComboBox, named, titled
from workbench.ui.widgets.layouts import row


class ForkDialog(RestartDialog):
    first_field = "checkpoint"

    def __init__(
        self, page: QWidget, runs_model: RunsModel, entries: Sequence[Entry], near: float | None
    ) -> None:
        super().__init__(page, runs_model, entries, tr("Fork"))
        self._near, self._branchings = near, list[Branching]()
        self.explanation.setText(
            tr("A new run starts from the checkpoint, and its curves branch there. This run is not changed.")
        )
        self.checkpoint = named(ComboBox(tr("Checkpoint")), tr("Checkpoint"), "checkpoint")
        self.name = named(QLineEdit(), tr("The fork's name"), "name")
        checkpoint, name = titled(tr("Checkpoint"), self.checkpoint), titled(tr("Name"), self.name)
        self.top.addLayout(row((checkpoint, 1), (name, 1), spacing=16))
        self.name.setPlaceholderText(tr("Named after the parent run"))
        self.checkpoint.currentIndexChanged.connect(self._choose)
        self.resize(900, 600)
        runs = [entry.run for entry in entries]
        call = in_thread(lambda: branchings(runs))
        call.done.connect(self._offer)
        call.failed.connect(self._take_refusal)

    def _offer(self, offered: list[Branching]) -> None:
        self._branchings = offered
        self.checkpoint.addItems([_title(each, self.entries[0].record.score) for each in offered])
        if (near := self._near) is not None:
            self.checkpoint.setCurrentIndex(
                min(range(len(offered)), key=lambda at: abs(offered[at].step - near))
            )
        self.load(can_change, ["task", "algorithm", "training"])

    def _choose(self) -> None:
        if self.draft:
            self.suggest()
            self.refresh()

    def suggest(self) -> None:
        if self.draft:
            self.draft.go_past(self._branchings[self.checkpoint.currentIndex()].step)

    def prepare(self, changes: dict[str, Any], trusted: bool) -> Prepare:
        store, runs = self.runs_model.store, [entry.run for entry in self.entries]
        which = self._branchings[self.checkpoint.currentIndex()].which
        changes |= {"name": name} if (name := self.name.text().strip()) else {}
        return lambda: prepare_fork(store, runs, which, changes, trusted)


def _title(branching: Branching, score: str) -> str:
    places = {"last": tr("Each seed's last"), "best": tr("Each seed's best")}
    place = places.get(branching.which) or tr("Step {step:,}", step=branching.step)
    return place if branching.score is None else f"{place}  ·  {score} {branching.score:.4g}"
