"""Everything that decides what a comparison shows, so that the window and a command give the same one."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis.comparison.cohorts import BY_SEED, check_grouping, curve_of_score, form_cohorts
from workbench.analysis.comparison.verdicts import Comparison, compare
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.analysis.statistics.estimates import Centre
from workbench.runs.following import Contents, Follower
from workbench.runs.metrics.selection import default_metrics
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError, suggest


@dataclass(frozen=True)
class Request:
    runs: Sequence[Run]
    metric: str = ""
    """That the verdicts are on. Empty for the runs' own score."""
    group_by: str = BY_SEED
    centre: Centre = "iqm"
    threshold: float | None = None
    against: str = STEPS
    smoothing: float = 0.0
    plots: Sequence[str] = ()
    """The metrics to draw. Empty for the usual ones."""
    logarithmic: Sequence[str] = ()
    width: str = ""
    """Of a figure: "column" or "page". Empty for a column if one plot is drawn, and otherwise a page."""

    def read(self) -> Comparison:
        """Reads the runs as they are now."""
        entries = [Entry.read(run) for run in dict.fromkeys(self.runs)]
        contents = {entry.run: Follower(entry.run).poll() or Contents() for entry in entries}
        logged = sorted({name for each in contents.values() for name in each.curves})
        for name in (self.metric, *self.plots, *self.logarithmic, *{self.against} - {STEPS, SECONDS}):
            if name and name not in logged:
                problems = [why for each in contents.values() for why in each.problems.values()]
                advice = problems[0] if problems else suggest(name, logged)
                raise InputError(f"None of these runs logged '{name}'. {advice}".strip())
        check_grouping(self.group_by, [each.document for each in contents.values()])
        cohorts = form_cohorts(entries, contents.__getitem__, self.group_by, self.metric)
        return compare(cohorts, self.metric, self.centre, self.threshold, self.against == SECONDS)

    def metrics_to_draw(self, comparison: Comparison) -> list[str]:
        cohorts = comparison.cohorts
        logged = {name for cohort in cohorts for each in cohort.contents for name in each.curves}
        usual = [comparison.metric, *default_metrics((cohort.group.record for cohort in cohorts), logged)]
        return [
            name
            for name in dict.fromkeys(self.plots or ([self.metric] if self.metric else usual))
            if name != self.against and any(cohort.curves(name, self.against)[0] for cohort in cohorts)
        ]

    def metrics_for_each_task(self, comparison: Comparison) -> list[str]:
        """Unless others are asked for, only the score."""
        drawable = self.metrics_to_draw(comparison)
        if self.plots or self.metric:
            return drawable
        usual = curve_of_score(comparison.cohorts, comparison.metric)
        return [usual] if usual in drawable else drawable[:1]

    def command(self) -> str:
        """For a POSIX shell. It names the runs by id, which says nothing of this machine."""
        usual = Request(())
        words = [
            f"--{name.replace('_', '-')}={getattr(self, name)}"
            for name in ("metric", "group_by", "centre", "threshold", "against", "smoothing", "width")
            if getattr(self, name) != getattr(usual, name)
        ]
        words += [*(f"--plot={name}" for name in self.plots), *(f"--log={name}" for name in self.logarithmic)]
        ids = [run.id for run in self.runs]
        words += ["--"] * any(id.startswith("-") for id in ids)
        return shlex.join(["workbench", "compare", *words, *ids])
