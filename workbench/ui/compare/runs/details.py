"""Renaming, tagging and annotating the selected runs, and what can be done with them."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from workbench.runs.group_labels import GroupLabels
from workbench.runs.groups import Group
from workbench.runs.record import Labels
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.compare.runs.rows import Row
from workbench.ui.resuming.actions import ResumeActions
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, ElidedLabel, named, rule, tooltip
from workbench.ui.widgets.layouts import column, holding, row


class Details(QWidget):
    """Edits go to what the selected runs share, shortly after the typing stops."""

    relabelled = Signal()
    failed = Signal(str)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.resume_actions = ResumeActions(self, runs_model)
        self._group: Group | None = None
        self._shared: GroupLabels | None = None
        self._edits: dict[str, Any] = {}
        self.name = named(QLineEdit(), tr("Name"))
        self.tags = named(QLineEdit(placeholderText=tr("Tags, such as baseline")), tr("Tags"))
        self.note = named(QPlainTextEdit(tabChangesFocus=True, placeholderText=tr("Note")), tr("Note"))
        self.note.setFixedHeight(50)
        self._pause = QTimer(self, singleShot=True, interval=400)
        self._pause.timeout.connect(self.save)
        self.name.textEdited.connect(lambda text: self._edit("name", text.strip()))
        self.tags.textEdited.connect(
            lambda text: self._edit("tags", [tag.strip() for tag in text.split(",") if tag.strip()])
        )
        self.note.textChanged.connect(lambda: self._edit("note", self.note.toPlainText()))
        self.watch = Button(tr("Watch"), role="quiet", tip=tr("Open it in Monitor"))
        self.clone = Button(tr("Clone"), role="quiet", tip=tr("Open its settings in Set up"))
        self.delete = Button(tr("Delete"), icon="trash", role="tiny")
        actions = (self.watch, self.clone, self.resume_actions.resume, self.resume_actions.fork)
        for button in actions:
            button.setProperty("role", "quiet")
        self._actions = holding(row(*actions, spacing=0))
        self._place = ElidedLabel(role="caption")
        place = row((self._place, 1), self.delete, margins=(4, 0, 0, 0))
        self.setLayout(column(rule(), place, self.name, self.tags, self.note, self._actions, spacing=6))
        self.hide()

    def show_rows(self, rows: Sequence[Row], group: Group | None) -> None:
        """`group` holds all their runs. Several rows can be tagged, annotated and deleted together."""
        self.setVisible(group is not None)
        if group is None:
            return
        is_one = len(rows) == 1
        self.resume_actions.set_entries(group.entries if is_one else ())
        self.name.setVisible(is_one)
        self._actions.setVisible(is_one)
        self.watch.setEnabled(is_one)
        self.clone.setEnabled(is_one and not group.record.imported_from)
        size = formatting.size(used) if (used := sum(each.size() for each in rows)) else ""
        what = group.entries[0].run.id if is_one else formatting.plural(len(group.entries), "run")
        self._place.setText(" · ".join(filter(None, [what, size])))
        self._place.setToolTip(tooltip("\n".join(str(run.path) for run in _runs(group)[:20])))
        is_another = self._group is None or _runs(group) != _runs(self._group)
        # Another window may have relabelled it. What is being typed here comes first.
        is_typed_in = self._edits or any(each.hasFocus() for each in (self.name, self.tags, self.note))
        if is_another or (self._group and _labels(group) != _labels(self._group) and not is_typed_in):
            self.save()
            self._shared = GroupLabels(
                {it.run: it.run.labels() if is_one else it.labels for it in group.entries}
            )
            self.name.setText(group.name)
            self.name.setCursorPosition(0)
            # Seeds go by their group's name, and have tags and notes of their own.
            self.name.setEnabled(is_one and not rows[0].is_seed)
            self.name.setPlaceholderText(group.record.name)
            self.tags.setText(", ".join(self._shared.tags))
            self.note.setPlainText(self._shared.note)
            self._edits.clear()
        self._group = group

    def save(self) -> None:
        edits, self._edits = self._edits, {}
        if edits and self._shared:
            try:
                self._shared.write(**edits)
            except OSError as error:
                message = tr(
                    "The labels were not saved: {cause}. Check that the runs folder is writable.",
                    cause=error.strerror,
                )
                self.failed.emit(message)
            self.relabelled.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.save()

    def _edit(self, field: str, value: object) -> None:
        self._edits[field] = value
        self._pause.start()


def _labels(group: Group) -> list[Labels]:
    return [entry.labels for entry in group.entries]


def _runs(group: Group) -> list[Run]:
    return [entry.run for entry in group.entries]
