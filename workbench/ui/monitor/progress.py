"""The strip of figures over the plots: progress, time, speed, memory, disk and score."""

import time

from PySide6.QtWidgets import QProgressBar

from workbench.analysis.accuracy import accuracy_context
from workbench.experiment.registry import KINDS
from workbench.jobs.queue.status import describe_wait
from workbench.runs.groups import Group
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.record import Record
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Card, ElidedLabel, named, tooltip
from workbench.ui.widgets.layouts import column, row

_STRETCH = {"progress": 14, "time": 8, "speed": 10, "device": 14, "disk": 7, "score": 14}
_DISK_CHECK_SECONDS = 5


class ProgressStrip(Card):
    def __init__(self) -> None:
        super().__init__()
        self.captions = {name: ElidedLabel(role="caption") for name in _STRETCH}
        self.figures = {name: ElidedLabel(role="figure") for name in _STRETCH}
        self._bar = named(QProgressBar(textVisible=False, maximum=1000), tr("Progress"))
        tiles = [
            (column(self.captions[name], self.figures[name], spacing=1), share)
            for name, share in _STRETCH.items()
        ]
        self._measured: tuple[object, float] = (None, 0.0)
        self.accuracy, self.notices = ElidedLabel(role="muted"), ElidedLabel(role="caption")
        self.setLayout(
            column(
                row(*tiles, spacing=14),
                self._bar,
                self.accuracy,
                self.notices,
                spacing=7,
                margins=(14, 9, 14, 10),
            )
        )

    def show_group(self, group: Group, focus: Entry) -> None:
        records = [entry.record for entry in group.entries]
        record = next((record for record in records if record.status in ("running", "paused")), records[0])
        unit = KINDS[record.kind].step_name if record.kind in KINDS else "steps"
        activity = record.activity or (
            tr("Waiting in the queue") if group.status == "queued" and record.versions else ""
        )
        step = round(sum(record.step for record in records) / len(records))
        planned = tr(" of {total:,}", total=record.total_steps) if step < record.total_steps else ""
        self._show("progress", tr(activity or unit.capitalize()), f"{step:,}{planned}")
        self._bar.setValue(
            round(1000 * (group.done if record.activity_done is None else record.activity_done))
        )
        if group.is_active:
            left = group.seconds_left
            self._show("time", tr("Time left"), "–" if left is None else formatting.duration(left))
        else:
            self._show(
                "time", tr("Training time"), formatting.duration(group.seconds) if group.seconds else "–"
            )
        speed = group.steps_per_second
        several = len(records) > 1
        self._show(
            "speed",
            tr("Speed, all seeds") if several else tr("Speed"),
            tr("{speed} {unit}/s", speed=formatting.number(speed), unit=tr(unit)) if speed else "–",
        )
        side_by_side = sum(each.memory_used for each in records if each.status == "running")
        used, total = (
            formatting.size(side_by_side or record.memory_used),
            formatting.size(record.memory_total),
        )
        self._show(
            "device",
            tr("Memory on {device}", device=record.device) if record.device else tr("Device"),
            tr("{used} of {total}", used=used, total=total) if record.memory_used else "–",
        )
        self.captions["device"].setToolTip(tooltip(f"{record.device}\n{tr(record.device_note)}".strip()))
        score = label_of(record.score) + (tr(", median") if several else "")
        self._show("score", score, formatting.number(group.median(record.score)))
        self._show_accuracy(focus.record, several)
        self._measure_disk(group)
        wait = describe_wait(focus.run) if group.status == "queued" else ""
        if group.out_of_touch:
            wait = tr(
                "This is the last news, and commands arrive later. {cause}", cause=tr(group.out_of_touch)
            )
        elif record.host and group.status == "queued":
            wait = wait or record.activity  # The caption is too short for an installation's steps.
        notices = [
            tr(text) for text in (wait, *reversed(focus.record.notices), focus.record.device_note) if text
        ]
        self.notices.setText(" · ".join(notices))
        self.notices.setToolTip(tooltip("\n\n".join(notices)))
        self.notices.setVisible(bool(notices))

    def _show_accuracy(self, record: Record, is_one_of_several: bool) -> None:
        name = "eval/accuracy"
        context, value = accuracy_context(record.summary, name), formatting.number(record.summary.get(name))
        seed = f", {tr('seed {seed}', seed=record.seed)}" if is_one_of_several else ""
        self.accuracy.setText(f"{label_of(name)}{seed}: {value} ({context})" if context else "")
        self.accuracy.setVisible(bool(context))

    def _measure_disk(self, group: Group) -> None:
        """Walking the folders may be slow, so it is done in a thread, and only while they can change."""
        state, (known, when) = (group.id, group.status, len(group.entries)), self._measured
        if state == known and not (group.is_active and time.monotonic() - when > _DISK_CHECK_SECONDS):
            return
        self._measured = state, time.monotonic()
        if state != known:
            self._show("disk", tr("On disk"), "–")
        call = in_thread(lambda: (state, sum(entry.run.disk_use() for entry in group.entries)))
        call.done.connect(self._show_disk)

    def _show_disk(self, measured: tuple[object, int]) -> None:
        if measured[0] == self._measured[0]:
            self._show("disk", tr("On disk"), formatting.size(measured[1]))

    def _show(self, name: str, caption: str, figure: str) -> None:
        self.captions[name].setText(caption)
        self.figures[name].setText(figure)
