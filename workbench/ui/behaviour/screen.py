"""One agent's episode on screen: its picture, choice of checkpoint, action bars, figures and timeline."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.control.playback.records import Frame
from workbench.runs.behaviour.batch_log import nearest
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.behaviour.bars import ActionBars
from workbench.ui.behaviour.timeline import Timeline
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import ComboBox, ElidedLabel, label
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.picture import Picture


class Screen(QWidget):
    checkpoint_chosen = Signal()

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
        self.frame: Frame | None = None
        self.saved: Sequence[Checkpoint] = ()
        self.title = ElidedLabel(role="strong")
        self.checkpoints = ComboBox(tr("Checkpoint"))
        self._fill_checkpoints()
        self.checkpoints.activated.connect(self.checkpoint_chosen)
        self.picture = Picture()
        self._bars = ActionBars()
        self.timeline = Timeline()
        names = (tr("Step"), tr("Reward"), tr("Return"), tr("Value"))
        self._figures = {name: ElidedLabel("–", "figure") for name in names}
        figures = [
            (column(label(name, "caption"), value, spacing=0), 1) for name, value in self._figures.items()
        ]
        parts = (self.title, self.checkpoints, self.picture, self._bars, self.timeline, row(*figures), None)
        self.setLayout(column(*parts, spacing=6))

    @property
    def checkpoint(self) -> str:
        return str(self.checkpoints.currentData())

    def offer(self, saved: Sequence[Checkpoint]) -> None:
        if saved != self.saved and not self.checkpoints.view().isVisible():
            self.saved = saved
            self._fill_checkpoints()

    def _fill_checkpoints(self) -> None:
        titles = {"last": tr("Latest checkpoint"), "best": tr("Best checkpoint")}
        for each in reversed(self.saved):
            score = each.scores.get("eval/return")
            scored = "" if score is None else tr(", return {score}", score=formatting.number(score))
            titles[str(each.step)] = tr("Step {step:,}{scored}", step=each.step, scored=scored)
        refill(self.checkpoints, titles)

    def choose_nearest(self, step: float | None) -> bool:
        """None is the latest checkpoint. Returns whether that is another than before."""
        before, steps = self.checkpoint, [checkpoint.step for checkpoint in self.saved]
        wanted = "last" if step is None or not steps else str(steps[nearest(steps, step)])
        self.checkpoints.setCurrentIndex(max(0, self.checkpoints.findData(wanted)))
        return self.checkpoint != before

    def show_frame(self, frame: Frame) -> None:
        if frame.ending and not (self.frame and self.frame.step == frame.step - 1):
            self._bars.show_frame(None)  # After a jump, the bars on show are not the last action's.
        self.frame = frame
        self.timeline.show_frame(frame)
        if frame.picture is None:
            numbers = ", ".join(formatting.number(value) for value in frame.observation)
            self.picture.show_message(
                tr("{no_picture}\nIt observes {numbers}", no_picture=frame.no_picture, numbers=numbers)
            )
        else:
            self.picture.show_pixels(frame.picture)
        self._bars.show_frame(frame)
        step = tr("{step:,}, end", step=frame.step) if frame.ending else f"{frame.step:,}"
        values = (frame.reward if frame.step else None, frame.episode_return, frame.value)
        for figure, text in zip(self._figures.values(), (step, *map(formatting.number, values)), strict=True):
            figure.setText(text)
