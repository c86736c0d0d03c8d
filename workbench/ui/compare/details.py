"""Renaming, tagging and annotating the current run, and what can be done with it."""

from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from workbench.runs.group_labels import GroupLabels
from workbench.runs.groups import Group
from workbench.runs.record import Labels
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.compare.rows import Row
from workbench.ui.resuming.actions import ResumeActions
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, ElidedLabel, label, named, tooltip
from workbench.ui.widgets.layouts import column, row


class Details(QWidget):
    """Edits go to what the current row's seeds share, shortly after the typing stops."""

    relabelled = Signal()
    failed = Signal(str)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.resume_actions = ResumeActions(self, runs_model)
        self._group: Group | None = None
        self._shared: GroupLabels | None = None
        self._edits: dict[str, Any] = {}
        self.name = named(QLineEdit(), tr("Name"))
        self.tags = named(QLineEdit(placeholderText=tr("baseline, report")), tr("Tags"))
        self.note = named(QPlainTextEdit(tabChangesFocus=True), tr("Note"))
        self.note.setFixedHeight(54)
        self._pause = QTimer(self, singleShot=True, interval=400)
        self._pause.timeout.connect(self.save)
        self.name.textEdited.connect(lambda text: self._edit("name", text.strip()))
        self.tags.textEdited.connect(
            lambda text: self._edit("tags", [tag.strip() for tag in text.split(",") if tag.strip()])
        )
        self.note.textChanged.connect(lambda: self._edit("note", self.note.toPlainText()))
        self.watch = Button(tr("Watch"), icon="monitor", tip=tr("Open it in Monitor"))
        self.clone = Button(tr("Clone"), icon="clone", tip=tr("Open its settings in Set up"))
        self.delete = Button(tr("Delete"), icon="trash", role="tiny")
        form = QFormLayout(verticalSpacing=6)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for title, editor in ((tr("Name"), self.name), (tr("Tags"), self.tags), (tr("Note"), self.note)):
            form.addRow(label(title, "muted"), editor)
        self._place = ElidedLabel(role="caption")
        form.addRow(label(tr("Disk"), "muted"), row((self._place, 1), self.delete))
        self.setLayout(
            column(
                form,
                row(
                    self.watch,
                    self.clone,
                    self.resume_actions.resume,
                    self.resume_actions.fork,
                    None,
                    spacing=6,
                ),
            )
        )
        self.hide()

    def show_row(self, shown: Row | None) -> None:
        self.setVisible(shown is not None)
        if shown is None:
            return
        group = shown.group
        self.resume_actions.set_entries(group.entries)
        self.clone.setEnabled(not group.record.imported_from)
        size = formatting.size(shown.size()) if shown.size() else ""
        self._place.setText(" · ".join(filter(None, [size, group.entries[0].run.id])))
        self._place.setToolTip(tooltip("\n".join(str(run.path) for run in _runs(group)[:20])))
        is_another = self._group is None or _runs(group) != _runs(self._group)
        # Another window may have relabelled it. What is being typed here comes first.
        is_typed_in = self._edits or any(each.hasFocus() for each in (self.name, self.tags, self.note))
        if is_another or (self._group and _labels(group) != _labels(self._group) and not is_typed_in):
            self.save()
            self._shared = GroupLabels({run: run.labels() for run in _runs(group)})
            self.name.setText(group.name)
            self.name.setCursorPosition(0)
            # Seeds go by their group's name, and have tags and notes of their own.
            self.name.setEnabled(not shown.is_seed)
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
