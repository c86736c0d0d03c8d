"""The card over the plots: progress while a group trains, and afterwards how it went and what comes next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from workbench.analysis.accuracy import accuracy_context
from workbench.analysis.outcome import Outcome
from workbench.experiment.registry import KINDS
from workbench.jobs.queue.status import describe_wait
from workbench.runs.groups import Group
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.record import Record
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Badge, Card, ElidedLabel, label, named, show_text, tooltip
from workbench.ui.widgets.layouts import column, holding, row

_WIDTHS = {"score": 168, "time": 92, "speed": 132, "device": 146, "disk": 66}
_WHILE_TRAINING, _AFTERWARDS = ("score", "time", "speed", "device"), ("time", "disk")
_ICONS = {"success": "check", "warning": "warning", "danger": "warning", "accent": "compare", "": "info"}


class ProgressCard(Card):
    def __init__(self, next_steps: QWidget) -> None:
        super().__init__()
        self.captions = {name: ElidedLabel(role="caption") for name in _WIDTHS}
        self.figures = {name: ElidedLabel(role="figure") for name in _WIDTHS}
        self._tiles = {
            name: holding(column(self.captions[name], self.figures[name], None, spacing=2))
            for name in _WIDTHS
        }
        for name, tile in self._tiles.items():
            # Steady widths, or each new figure would lay the page out again.
            tile.setFixedWidth(_WIDTHS[name])
        self._share, self._steps = label(role="hero"), ElidedLabel(role="muted")
        self._share.setFixedWidth(62)
        self._steps.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = named(QProgressBar(textVisible=False, maximum=1000), tr("Progress"))
        bar = column(None, self._steps, self._bar, None, spacing=6)
        self._training = holding(row(self._share, (bar, 1), margins=(0, 0, 16, 0)))
        self._badge = Badge("info", "", 40)
        self.headline, self.text = ElidedLabel(role="heading"), label(role="muted", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(self.headline, self.text, None, spacing=2)
        self._ended = holding(row(column(self._badge, None), (words, 1), spacing=12, margins=(0, 0, 16, 0)))
        self._next_steps = next_steps
        self._measured: object = None
        self.accuracy, self.notices = ElidedLabel(role="muted"), ElidedLabel(role="caption")
        top = row((self._training, 1), (self._ended, 1), *self._tiles.values(), spacing=10)
        self.setLayout(column(top, self.accuracy, self.notices, next_steps, margins=(16, 11, 16, 11)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        for part in (self._ended, next_steps):
            part.hide()

    def show_group(self, group: Group, focus: Entry) -> None:
        self._training.setVisible(group.is_active)
        self._ended.setVisible(not group.is_active)
        self._next_steps.setVisible(not group.is_active)
        for name, tile in self._tiles.items():
            tile.setVisible(name in (_WHILE_TRAINING if group.is_active else _AFTERWARDS))
        self.notices.setContentsMargins(0 if group.is_active else 52, 0, 0, 0)
        if group.is_active:
            self._measured = None
            self._show_training(group)
        else:
            seconds = formatting.duration(group.seconds) if group.seconds else "–"
            self._show("time", tr("Training time"), seconds)
            self._measure_disk(group)
        show_text(self.accuracy, _accuracy(focus.record, len(group.entries) > 1) if group.is_active else "")
        notices = [tr(text) for text in (_wait(group, focus), *focus.record.notices[::-1]) if text]
        notices += [tr(focus.record.device_note)] if focus.record.device_note else []
        show_text(self.notices, " · ".join(notices))
        self.notices.setToolTip(tooltip("\n\n".join(notices)))

    def show_outcome(self, outcome: Outcome | None) -> None:
        """None until the curves are read and diagnosed, since a fault may change what is said."""
        outcome = outcome or Outcome("…", "", "")
        self._badge.show_icon(_ICONS[outcome.tone], outcome.tone)
        self.headline.setText(outcome.headline)
        self.text.setText(outcome.text)

    def _show_training(self, group: Group) -> None:
        records, record = [entry.record for entry in group.entries], _busiest(group)
        unit = tr(KINDS[record.kind].step_name if record.kind in KINDS else "steps")
        step = round(sum(record.step for record in records) / len(records))
        steps = tr("{step:,} of {total:,} {unit}", step=step, total=record.total_steps, unit=unit)
        is_waiting = group.status == "queued" and record.versions
        activity = tr(record.activity) or (tr("Waiting in the queue") if is_waiting else "")
        # An activity that has a progress of its own, such as a download, takes over the figure and the bar.
        done = group.done if record.activity_done is None else record.activity_done
        parts = [steps, activity] if record.activity_done is None else [activity, steps]
        self._steps.setText(" · ".join(filter(None, parts)))
        self._share.setText(f"{int(100 * done)}%")
        self._bar.setValue(round(1000 * done))
        left, speed, several = group.seconds_left, group.steps_per_second, len(records) > 1
        self._show("time", tr("Time left"), "–" if left is None else formatting.duration(left))
        self._show(
            "speed",
            tr("Speed, all seeds") if several else tr("Speed"),
            tr("{speed} {unit}/s", speed=formatting.number(speed), unit=unit) if speed else "–",
        )
        side_by_side = sum(each.memory_used for each in records if each.status == "running")
        used, total = map(formatting.size, (side_by_side or record.memory_used, record.memory_total))
        self._show(
            "device",
            tr("Memory on {device}", device=record.device) if record.device else tr("Device"),
            tr("{used} of {total}", used=used, total=total) if record.memory_used else "–",
        )
        self.captions["device"].setToolTip(tooltip(f"{record.device}\n{tr(record.device_note)}".strip()))
        score = label_of(record.score) + (tr(", median") if several else "")
        self._show("score", score, formatting.number(group.median(record.score)))

    def _measure_disk(self, group: Group) -> None:
        """Walking the folders may be slow, so it is done once, in a thread."""
        if (state := (group.id, len(group.entries))) != self._measured:
            self._measured = state
            self._show("disk", tr("On disk"), "–")
            call = in_thread(lambda: (state, sum(entry.run.disk_use() for entry in group.entries)))
            call.done.connect(self._show_disk)

    def _show_disk(self, measured: tuple[object, int]) -> None:
        if measured[0] == self._measured:
            self._show("disk", tr("On disk"), formatting.size(measured[1]))

    def _show(self, name: str, caption: str, figure: str) -> None:
        self.captions[name].setText(caption)
        self.figures[name].setText(figure)


def _busiest(group: Group) -> Record:
    records = (entry.record for entry in group.entries)
    return next((record for record in records if record.status in ("running", "paused")), group.record)


def _wait(group: Group, focus: Entry) -> str:
    if group.out_of_touch:
        return tr(
            "This is its last known state, and commands arrive later. {cause}", cause=tr(group.out_of_touch)
        )
    if group.status != "queued":
        return ""
    record = _busiest(group)
    # The line over the bar is too short for an installation's steps.
    return describe_wait(focus.run) or (record.activity if record.host else "")


def _accuracy(record: Record, is_one_of_several: bool) -> str:
    name = "eval/accuracy"
    context, value = accuracy_context(record.summary, name), formatting.number(record.summary.get(name))
    seed = f", {tr('seed {seed}', seed=record.seed)}" if is_one_of_several else ""
    return f"{label_of(name)}{seed}: {value} ({context})" if context else ""
