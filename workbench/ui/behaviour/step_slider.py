"""A slider over the steps at which a run recorded something. At its right end, it follows a live run."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from workbench.runs.behaviour.batch_log import nearest
from workbench.system.translation import tr
from workbench.ui.widgets.basic import label, named
from workbench.ui.widgets.layouts import row


class StepSlider(QWidget):
    moved = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.wanted: float | None = None
        """None is the latest step."""
        self._steps: Sequence[int] = ()
        self.slider = named(QSlider(Qt.Orientation.Horizontal), name)
        self.slider.valueChanged.connect(self._move)
        self.title = label(role="strong")
        self.title.setMinimumWidth(104)
        self.setLayout(row(self.title, (self.slider, 1)))

    @property
    def step(self) -> int | None:
        return self._steps[self.slider.value()] if self._steps else None

    def offer(self, steps: Sequence[int]) -> None:
        self._steps = steps
        is_latest = self.wanted is None or not steps
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(0, len(steps) - 1))
            self.slider.setPageStep(max(1, len(steps) // 10))
            self.slider.setValue(len(steps) - 1 if is_latest else nearest(steps, self.wanted or 0))
        self._name_step()

    def go_to(self, step: float | None) -> None:
        self.wanted = step
        self.offer(self._steps)

    def _move(self, place: int) -> None:
        self.wanted = None if place == self.slider.maximum() else self._steps[place]
        self._name_step()
        self.moved.emit()

    def _name_step(self) -> None:
        self.title.setText(tr("Update {step:,}", step=self.step) if self.step else tr("Before training"))
