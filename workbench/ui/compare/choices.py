"""The choices that shape a comparison: how runs are grouped, their centre, and what curves are against."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.analysis.comparison.cohorts import BY_NAME, BY_SEED, BY_TAGS, UNGROUPED
from workbench.analysis.comparison.labels import differing_settings, setting_labels
from workbench.analysis.comparison.verdicts import CENTRES
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.experiment.settings import Document
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import tr
from workbench.ui.widgets.choices import Chooser
from workbench.ui.widgets.layouts import row


class Choices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.group_by = Chooser(tr("Grouping"), tr("Which runs count as one group"))
        self.centre = Chooser(
            tr("Centre"),
            tr(
                "A group's line, drawn over its bootstrap band. The interquartile mean (IQM) leaves out "
                "the lowest and highest quarter of the runs."
            ),
        )
        self.against = Chooser(tr("Horizontal axis"))
        self.centre.offer({name: tr(title) for name, title in CENTRES.items()})
        self._documents: list[Document] | None = None
        self._groupings: dict[str, str] = {}
        for box, least, widest in (
            (self.group_by, 128, 190),
            (self.centre, 88, 96),
            (self.against, 132, 210),
        ):
            box.setMinimumWidth(least)
            box.setMaximumWidth(widest)
            box.activated.connect(self.changed)
        self.setLayout(row((self.group_by, 44), (self.centre, 28), (self.against, 64), None, spacing=6))

    def offer(self, documents: Sequence[Document], logged: Collection[str]) -> None:
        if (known := [document for document in documents if document]) != self._documents:
            self._documents = known
            labels = setting_labels(known)
            self._groupings = {
                BY_SEED: tr("Group seeds"),
                UNGROUPED: tr("No grouping"),
                BY_NAME: tr("Group by name"),
                BY_TAGS: tr("Group by tags"),
            } | {
                key: tr("By {setting}", setting=tr(labels[key]) if key in labels else key)
                for key in differing_settings(known)
            }
        self.group_by.offer(self._groupings)
        metrics = sorted(logged, key=lambda name: (not name.startswith("kl/"), name != "kl/reference", name))
        axes = {STEPS: tr("Against steps"), SECONDS: tr("Against wall time")}
        others = {name: tr("Against {metric}", metric=label_of(name)) for name in metrics if name not in axes}
        self.against.offer(axes | others)
