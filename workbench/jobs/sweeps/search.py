"""Optuna's part in a search: choosing the next trial, and judging one that is under way.

The study is rebuilt from the sweep's log for each question, so a restart loses nothing.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import FrozenTrial, TrialState

from workbench.experiment.search.axes import Axis
from workbench.experiment.search.sweep import Sweep, Values
from workbench.jobs.sweeps.folder import SweepLog
from workbench.jobs.sweeps.results import Outcome, by_task, merits
from workbench.runs.record import ACTIVE

FIRST_TENTH_TO_PRUNE_AT = 3
FINISHED_BEFORE_PRUNING = 3
_GUIDED_DRAWS = 5
_RANDOM_DRAWS = 5000

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)


class Search:
    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._space = {axis.key: self._distribution(axis) for axis in sweep.axes}

    def proposals(self, log: SweepLog, outcomes: Sequence[Outcome]) -> Iterator[Values]:
        """The tree-structured Parzen estimator's choices, then random ones, in case those are no use."""
        seed = (self._sweep.settings.seed * 1_000_003 + len(log.trials)) % 2**32
        sampler = optuna.samplers.TPESampler(
            seed=seed, n_startup_trials=min(10, max(4, log.planned // 4)), constant_liar=True
        )
        guided = self._study(log, _on_one_scale(log, outcomes), sampler)
        blind = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed))
        for study in [guided] * _GUIDED_DRAWS + [blind] * _RANDOM_DRAWS:
            drawn = study.ask(self._space).params
            yield {axis.key: self._value(axis, drawn[axis.key]) for axis in self._sweep.axes}

    def should_prune(self, log: SweepLog, outcomes: Sequence[Outcome], index: int) -> bool:
        rivals = by_task(outcomes)[outcomes[index].task]
        study = self._study(log, rivals, optuna.samplers.RandomSampler())
        pruner = optuna.pruners.MedianPruner(FINISHED_BEFORE_PRUNING, FIRST_TENTH_TO_PRUNE_AT)
        return pruner.prune(study, study.get_trials(deepcopy=False)[rivals.index(outcomes[index])])

    def _study(
        self, log: SweepLog, outcomes: Sequence[Outcome], sampler: optuna.samplers.BaseSampler
    ) -> optuna.Study:
        study = optuna.create_study(
            direction="maximize" if log.higher_is_better else "minimize", sampler=sampler
        )
        study.add_trials(self._frozen(log, outcome) for outcome in outcomes)
        return study

    def _frozen(self, log: SweepLog, outcome: Outcome) -> FrozenTrial:
        # To the sampler, a pruned trial is a poor one, and a failed one unknown: it would try that again.
        is_active = outcome.status in ACTIVE
        state = (
            TrialState.COMPLETE if outcome.counts else TrialState.RUNNING if is_active else TrialState.PRUNED
        )
        axes = [axis for axis in self._sweep.axes if axis.key in outcome.values]
        reports = [] if outcome.status == "failed" else log.trials[outcome.number - 1].reports
        return optuna.trial.create_trial(
            state=state,
            value=outcome.score if outcome.counts else None,
            params={axis.key: self._parameter(axis, outcome.values[axis.key]) for axis in axes},
            distributions={axis.key: self._space[axis.key] for axis in axes},
            intermediate_values=dict(enumerate(reports, 1)),
        )

    def _distribution(self, axis: Axis) -> BaseDistribution:
        if (span := axis.range) and span.is_continuous:
            if span.whole:
                return IntDistribution(round(span.low), round(span.high), log=span.logarithmic)
            return FloatDistribution(span.low, span.high, log=span.logarithmic)
        # A listed value goes by its place. Neighbouring numbers are alike, where other values are not.
        last = len(axis.values) - 1
        return IntDistribution(0, last) if axis.is_numeric else CategoricalDistribution(range(last + 1))

    def _value(self, axis: Axis, parameter: Any) -> Any:
        span = axis.range
        return span.tidy(parameter) if span and span.is_continuous else axis.ordered()[parameter]

    def _parameter(self, axis: Axis, value: Any) -> Any:
        return value if self._sweep.is_continuous(axis) else axis.ordered().index(value)


def _on_one_scale(log: SweepLog, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
    """Raw scores would draw a search over several tasks to the one that pays most."""
    if len(by_task(outcomes)) < 2:
        return outcomes
    found, sign = merits(outcomes, log.higher_is_better), 1 if log.higher_is_better else -1
    return [replace(each, score=sign * found[each.number]) if each.counts else each for each in outcomes]
