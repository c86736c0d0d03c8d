"""Leading one sweep: laying out each trial when there is room for it, and stopping the poor ones."""

from collections.abc import Collection, Iterator
from contextlib import suppress

import numpy as np

from workbench.analysis.statistics.estimates import iqm
from workbench.experiment.code import named_code
from workbench.experiment.search.files import read_stored_sweep
from workbench.experiment.search.sweep import Values, identity
from workbench.jobs.planning import create_runs
from workbench.jobs.supervisor import Job
from workbench.jobs.sweeps.folder import SweepFolder, Trial
from workbench.jobs.sweeps.results import Outcome, outcome_of, records_on_disk
from workbench.runs.metrics.log import Curve, MetricReader
from workbench.runs.run import Run
from workbench.system.errors import InputError, suggest


class SweepController:
    """All that it knows is in the sweep's folder and its runs, so another can take over at any moment."""

    def __init__(self, folder: SweepFolder) -> None:
        self._folder = folder
        self._sweep = read_stored_sweep(folder.experiment_file)
        self._log = folder.read()
        self._find = records_on_disk(folder)
        self._followed: dict[int, dict[Run, tuple[MetricReader, dict[str, Curve]]]] = {}
        self._is_exhausted = self._has_metric = False
        self._search = None
        if self._sweep.settings.method == "search":
            from workbench.jobs.sweeps.search import Search  # Optuna takes half a second to import.

            self._search = Search(self._sweep)

    @property
    def has_more(self) -> bool:
        return not self._is_exhausted and len(self._log.trials) < self._log.planned

    def next_trial(self) -> list[Run]:
        """Its queued runs, or none if nothing is left to try."""
        self._require_the_metric()
        tried = {identity(trial.values) for trial in self._log.trials}
        for values in self._candidates() if self.has_more else ():
            if identity(values) in tried:
                continue
            try:
                experiment = self._sweep.experiment_at(values)
            except InputError:
                continue  # A search may draw values that do not go together.
            if named_code(experiment):
                self._folder.require_consent()
            named = experiment.model_copy(update={"name": self._sweep.trial_name(values)})
            runs = create_runs(self._folder.store, [named], self._sweep.seeds)
            last_group = runs[-1].stored_record().group
            scored = [run.id for run in runs if run.stored_record().group == last_group]
            self._log.trials.append(Trial(values=values, runs=scored))
            self._folder.write(self._log)
            return runs
        self._is_exhausted = True
        return []

    def watch(self, in_queue: Collection[str]) -> None:
        """Note how far the trials with these runs have come, and stop those that lag."""
        if not (self._search and self._sweep.settings.prune):
            return
        live = {at for at, trial in enumerate(self._log.trials) if any(id in in_queue for id in trial.runs)}
        # One that has just left the queue is read once more, for later ones to be held against.
        for index in sorted(live | self._followed.keys()):
            trial = self._log.trials[index]
            if not trial.is_pruned and len(reports := self._reports(index)) > len(trial.reports):
                trial.reports = reports
                is_under_way = index in live and self._outcome(index).done < 0.9
                trial.is_pruned = is_under_way and self._search.should_prune(
                    self._log, self._outcomes(), index
                )
                self._folder.write(self._log)
                if trial.is_pruned:
                    self._prune(trial)
            if index not in live:
                self._followed.pop(index, None)

    def close(self) -> None:
        self._require_the_metric()
        self._log.is_complete, self._log.planned = True, len(self._log.trials)
        self._folder.write(self._log)

    def _candidates(self) -> Iterator[Values]:
        if self._search:
            return map(self._sweep.effective, self._search.proposals(self._log, self._outcomes()))
        return iter(self._sweep.grid[len(self._log.trials) :])

    def _outcome(self, index: int) -> Outcome:
        return outcome_of(index + 1, self._log.trials[index], self._log.metric, self._find)

    def _outcomes(self) -> list[Outcome]:
        return [self._outcome(index) for index in range(len(self._log.trials))]

    def _require_the_metric(self) -> None:
        """Without it, no trial could ever be ranked. Where algorithms differ, a later one may have it."""
        if self._has_metric or (
            self.has_more and any("algorithm.name" in each.values for each in self._log.trials)
        ):
            return
        records = [
            record for trial in self._log.trials for id in trial.runs[:1] if (record := self._find(id))
        ]
        logged = {name for record in records if record.status == "finished" for name in record.summary}
        self._has_metric = self._log.metric in logged
        if logged and not self._has_metric:
            advice = suggest(self._log.metric, sorted(logged))
            raise InputError(
                "The trials log no '{metric}' to be ranked by. {advice}",
                "sweep.metric",
                metric=self._log.metric,
                advice=advice,
            )

    def _reports(self, index: int) -> list[float]:
        """The score at each tenth of the steps that all its seeds have passed."""
        records = {id: record for id in self._log.trials[index].runs if (record := self._find(id))}
        if not records:
            return []
        first = next(iter(records.values()))
        runs = [Run(self._folder.store.folder / id) for id in records]
        if index not in self._followed:
            self._followed[index] = {run: (MetricReader(run.metrics_file), {}) for run in runs}
        curves = []
        for reader, known in self._followed[index].values():
            with suppress(InputError):
                known |= reader.read()
            curves.append(known.get(self._log.metric))
        return scores_by_tenth(curves, first.total_steps)

    def _prune(self, trial: Trial) -> None:
        with suppress(InputError, OSError):
            runs = [Run(self._folder.store.folder / id) for id in trial.runs]
            for run in runs:
                run.log("The search stops this trial: it is behind the median of the finished ones.")
            Job.containing(runs[0]).steer("stop")


def scores_by_tenth(curves: list[Curve | None], total_steps: int) -> list[float]:
    """Over seeds, each curve's first value at or past 10%, 20% … 90% of the steps, as far as all reach."""
    marks = np.arange(1, 10) * total_steps / 10
    columns = []
    for curve in curves:
        if curve is None:
            return []
        is_finite = np.isfinite(curve.values)
        places = np.searchsorted(curve.steps[is_finite], marks)
        columns.append(curve.values[is_finite][places[places < is_finite.sum()]])
    return [iqm(scores) for scores in zip(*columns, strict=False)]
