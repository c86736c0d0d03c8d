"""Two cohorts' behaviour side by side: agents from the same start, or text for the same prompts."""

from collections.abc import Sequence

from workbench.analysis.comparison.cohorts import Cohort
from workbench.system.translation import tr
from workbench.ui.behaviour.player import Player
from workbench.ui.behaviour.samples import SampleView
from workbench.ui.widgets.basic import Card, EmptyState
from workbench.ui.widgets.layouts import column, stacked


class Behaviours(Card):
    def __init__(self) -> None:
        super().__init__()
        self.player, self.samples = Player(), SampleView()
        advice = tr("Two agents play from the same start, and two models answer the same prompts.")
        empty = EmptyState(tr("Tick one or two runs of one kind"), advice)
        self._views = stacked(empty, self.player, self.samples)
        self.setLayout(column(self._views, margins=14))

    def show_cohorts(self, cohorts: Sequence[Cohort]) -> None:
        """A group of seeds is shown by its first."""
        records = [cohort.group.record for cohort in cohorts] if len(cohorts) <= 2 else []
        kinds = {"" if record.imported_from else record.kind for record in records}
        self._views.setCurrentIndex(1 if kinds == {"control"} else 2 if kinds == {"language"} else 0)
        shown = [(each.entries[0].run, _title(each), each.contents[0]) for each in cohorts]
        self.player.show_runs(shown if kinds == {"control"} else [])
        if kinds == {"language"}:
            self.samples.show_runs([(title, contents.samples) for _, title, contents in shown])


def _title(cohort: Cohort) -> str:
    if not cohort.entries[1:]:
        return cohort.name
    return tr("{name}, seed {seed}", name=cohort.name, seed=cohort.group.record.seed)
