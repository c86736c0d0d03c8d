"""Two cohorts' behaviour side by side: agents from the same start, or text for the same prompts."""

from collections.abc import Sequence

from workbench.analysis.comparison.cohorts import Cohort
from workbench.system.translation import tr
from workbench.ui.behaviour.player import Player
from workbench.ui.behaviour.samples import SampleView
from workbench.ui.widgets.basic import Card, EmptyState
from workbench.ui.widgets.choices import Chooser
from workbench.ui.widgets.layouts import column, holding, row, stacked


class Behaviours(Card):
    def __init__(self) -> None:
        super().__init__()
        self.player, self.samples = Player(), SampleView()
        advice = tr("Two agents play from the same start, and two models answer the same prompts.")
        empty = EmptyState(tr("Choose two agents or two language models"), advice)
        self._views = stacked(empty, self.player, self.samples)
        self._cohorts: Sequence[Cohort] = ()
        self.left, self.right = Chooser(tr("On the left")), Chooser(tr("On the right"))
        for chooser in (self.left, self.right):
            chooser.activated.connect(lambda: self.show_cohorts(self._cohorts))
        self._choices = holding(row((self.left, 1), (self.right, 1), spacing=12))
        self.setLayout(column(self._choices, (self._views, 1), margins=14))

    def show_cohorts(self, cohorts: Sequence[Cohort]) -> None:
        self._cohorts = cohorts
        self._choices.setVisible(len(cohorts) > 2)
        self._show(self._chosen_two() if len(cohorts) > 2 else cohorts)

    def _chosen_two(self) -> list[Cohort]:
        """Until the user chooses, the first one and another on its task."""
        by_id = {cohort.entries[0].run.id: cohort for cohort in self._cohorts}
        self.left.offer({id: cohort.name for id, cohort in by_id.items()})
        left = by_id.pop(self.left.value, self._cohorts[0])
        others = sorted(by_id, key=lambda id: by_id[id].task != left.task)
        self.right.offer({id: by_id[id].name for id in others})
        return [left, by_id.get(self.right.value, by_id[others[0]])]

    def _show(self, cohorts: Sequence[Cohort]) -> None:
        """A group of seeds is shown by its first."""
        records = [cohort.group.record for cohort in cohorts]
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
