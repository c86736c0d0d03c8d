"""Picking a model, a run or one of its checkpoints."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel
from workbench.experiment.capabilities import Capabilities
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.models.picker import ModelBox
from workbench.ui.widgets.basic import ComboBox, label, tooltip
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.layouts import column, row


def trained_runs(runs_model: RunsModel, is_wanted: Callable[[Capabilities], bool]) -> list[Entry]:
    """Newest first."""
    runs = (entry for entry in runs_model.entries.values() if entry.record.kind == "language")
    runs = (entry for entry in runs if not entry.record.imported_from)
    return [entry for entry in runs if entry.record.step and is_wanted(entry.record.capabilities)]


def model_name(runs_model: RunsModel, run: Run) -> str:
    """What `task.model` would call it."""
    return run.id if run.path.parent == runs_model.store.folder else str(run.path)


def temperature_box(value: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(maximum=5.0, singleStep=0.1, decimals=2, value=value)
    box.setLocale(QLocale.c())
    box.setToolTip(tooltip(tr("0 always takes the likeliest token. Training samples at 1.")))
    return box


class CheckpointBox(ComboBox):
    def __init__(self, name: str, with_start: bool) -> None:
        super().__init__(name)
        self._with_start = with_start
        self._saved: list[Checkpoint] = []
        self.setMinimumContentsLength(12)

    def offer(self, run: Run | None, wanted: str | None = None) -> None:
        """It is hidden for a model that is not a run."""
        checkpoints = run.checkpoints() if run else None
        self._saved = checkpoints.all() if checkpoints else []
        best = checkpoints.best() if checkpoints and len(self._saved) > 1 else None
        choices = {}
        for place, saved in enumerate(reversed(self._saved)):
            title = (
                tr("Step {step:,}", step=saved.step) if place else tr("Last: step {step:,}", step=saved.step)
            )
            choices[str(saved.step) if place else "last"] = title + (tr(", best") if saved == best else "")
        if choices and self._with_start:
            choices[BEFORE_TRAINING] = tr("Before training")
        refill(self, choices, wanted)
        self.setVisible(bool(choices))

    def chosen(self) -> str:
        return self.currentData() or "last"

    def is_adapter(self) -> bool:
        return bool(self._saved) and (self._saved[-1].path / "adapter_config.json").exists()


class ChatModelBox(QWidget):
    """A model and, where it is a run, one of its checkpoints."""

    changed = Signal()
    offered = Signal(object)
    """Carries the run whose checkpoints are on offer, or None."""

    def __init__(self, runs_model: RunsModel, name: str, is_narrow: bool = False) -> None:
        """Where it `is_narrow`, the checkpoint stands under the model."""
        super().__init__()
        self._runs_model = runs_model
        self.model = ModelBox(runs_model, tr("Model {name}", name=name), "writes")
        self.model.changed.connect(lambda model: self.choose(ChatModel(model)))
        self.checkpoint = CheckpointBox(tr("Checkpoint {name}", name=name), with_start=True)
        self.checkpoint.activated.connect(lambda: self.choose(self.chat_model()))
        if is_narrow:
            letter = column(title := label(name, "heading"), None, margins=(0, 5, 0, 0))
            title.setFixedWidth(14)
            self.setLayout(row(letter, (column(self.model, self.checkpoint, spacing=3), 1)))
        else:
            self.setLayout(row(label(name, "heading"), (self.model, 1), self.checkpoint))
        runs_model.listed.connect(self._offer_checkpoints)
        self.checkpoint.hide()

    def chat_model(self) -> ChatModel:
        return ChatModel(self.model.chosen, self.checkpoint.chosen())

    def choose(self, chat_model: ChatModel) -> None:
        self.model.set_model(chat_model.model)
        self._offer_checkpoints(chat_model.checkpoint)
        self.changed.emit()

    def _offer_checkpoints(self, wanted: str | None = None) -> None:
        run = self._runs_model.store.lookup(self.model.chosen)
        try:
            self.checkpoint.offer(run, wanted)
        except InputError:  # its record is damaged, as generating will say
            self.checkpoint.offer(None)
        self.model.set_model(self.model.chosen)
        self.offered.emit(run)
