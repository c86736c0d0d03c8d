"""The choices that shape a comparison: its metric, how runs are grouped, their centre, and the axis."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Signal

from workbench.analysis.comparison.cohorts import BY_NAME, BY_SEED, BY_TAGS, UNGROUPED
from workbench.analysis.comparison.labels import differing_settings, setting_labels
from workbench.analysis.comparison.verdicts import CENTRES
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.experiment.settings import Document
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Card, titled
from workbench.ui.widgets.choices import Chooser
from workbench.ui.widgets.layouts import row


class Choices(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.judged_by = Chooser(tr("Metric to compare"))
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
        self.group_by.offer(groupings([]))
        boxes = {self.judged_by: 4, self.group_by: 4, self.centre: 2, self.against: 4}
        for box in boxes:
            box.activated.connect(self.changed)
        fields = [(titled(box.accessibleName(), box), share) for box, share in boxes.items()]
        self.setLayout(row(*fields, margins=(14, 8, 14, 10)))

    def offer_metrics(self, usual: str, logged: Collection[str]) -> None:
        self.judged_by.offer({name: label_of(name) for name in (usual, *sorted(logged))})
        metrics = sorted(logged, key=lambda name: (not name.startswith("kl/"), name != "kl/reference", name))
        axes = {STEPS: tr("Against steps"), SECONDS: tr("Against wall time")}
        others = {name: tr("Against {metric}", metric=label_of(name)) for name in metrics if name not in axes}
        self.against.offer(axes | others)


def groupings(documents: Sequence[Document]) -> dict[str, str]:
    """The ways to group runs with these settings, and their titles."""
    labels = setting_labels(documents)
    return {
        BY_SEED: tr("Group seeds"),
        UNGROUPED: tr("No grouping"),
        BY_NAME: tr("Group by name"),
        BY_TAGS: tr("Group by tags"),
    } | {
        key: tr("By {setting}", setting=tr(labels[key]) if key in labels else key)
        for key in differing_settings(documents)
    }
