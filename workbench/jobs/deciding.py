"""Adding seeds to the groups of a comparison, round by round, until a sequential test decides.

The added runs record the test that they belong to, so anyone can take it up where it was left.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.analysis.comparison.cohorts import BY_SEED, Cohort
from workbench.analysis.comparison.deciding import HAS_ENDED, sequential_test_of, why_no_more_seeds
from workbench.analysis.comparison.verdicts import MOST_TO_PAIR, Comparison, Verdict
from workbench.analysis.exports.request import Request
from workbench.analysis.statistics.sequential import MOST_SEEDS
from workbench.jobs.more_seeds import earlier_stages, more_seeds
from workbench.jobs.resuming import prepare_resume
from workbench.jobs.supervisor import Job
from workbench.runs import consent
from workbench.runs.record import SequentialTest
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr

USUAL_BUDGET = 20
# With fewer seeds, the test cannot decide unless scores tie.
_FIRST_ROUND = 6


@dataclass(frozen=True)
class Offer:
    """What adding seeds to a comparison would do."""

    verdicts: Sequence[Verdict]
    """The open ones that it could settle."""
    refusal: str = ""
    """Why there are none."""

    @property
    def cohorts(self) -> list[Cohort]:
        sides = (side.cohort for verdict in self.verdicts for side in (verdict.first, verdict.second))
        return list({id(cohort): cohort for cohort in sides}.values())

    @property
    def least_budget(self) -> int:
        """The lowest that gives each of the tests another look."""
        counts = [_seeds_seen(verdict) for verdict in self.verdicts]
        return max(_FIRST_ROUND, 1 + max(counts, default=0))

    @property
    def runs_to_copy(self) -> list[Run]:
        """Adding seeds executes any code that these name."""
        models = [cohort.entries[-1].run for cohort in self.cohorts]
        return [run for model in models for run in (*earlier_stages(model), model)]

    def most_runs(self, budget: int) -> int:
        return sum(max(0, budget - len(cohort.entries)) for cohort in self.cohorts)

    def most_seconds(self, budget: int) -> float:
        """If they train one after another, as fast as the runs so far."""
        return sum(
            max(0, budget - len(cohort.entries)) * max(entry.record.seconds for entry in cohort.entries)
            for cohort in self.cohorts
        )


def offer_for(comparison: Comparison, group_by: str) -> Offer:
    """Of many groups on a task, as in a sweep, only the best two get more seeds."""
    verdicts = []
    for task in comparison.tasks:
        own = [verdict for verdict in comparison.verdicts if verdict.first.cohort.task == task]
        is_crowd = sum(cohort.task == task for cohort in comparison.cohorts) > MOST_TO_PAIR
        verdicts += [verdict for verdict in (own[:1] if is_crowd else own) if verdict.is_open]
    if not verdicts:
        return Offer([])
    if group_by != BY_SEED:
        return Offer([], tr("Seeds can be added only while the runs are grouped by seed."))
    reasons = [why_no_more_seeds(it.first.cohort, it.second.cohort, it.sequential) for it in verdicts]
    possible = [verdict for verdict, reason in zip(verdicts, reasons, strict=True) if not reason]
    return Offer(possible, "" if possible else reasons[0])


class SeedAdder:
    """Call `next_round` until it gives no jobs, and wait for each round's jobs in between."""

    def __init__(self, store: RunStore, request: Request, budget: int, trust_code: bool = False) -> None:
        if not _FIRST_ROUND <= budget <= MOST_SEEDS:
            raise InputError(
                "Give a budget of {least} to {most} seeds for each group.",
                least=_FIRST_ROUND,
                most=MOST_SEEDS,
            )
        request = replace(request, runs=[*request.runs, *_added_before(store, request.runs)])
        comparison = request.read()
        offer = offer_for(comparison, request.group_by)
        if not comparison.verdicts:
            raise InputError("There is no verdict to decide. Name two groups that have scores on one task.")
        if offer.refusal:
            raise InputError("{reason}", reason=offer.refusal)
        if busy := [cohort for cohort in offer.cohorts if cohort.group.is_active]:
            raise InputError("“{name}” is still training. Wait for it, or stop it.", name=busy[0].name)
        consent.settle(offer.runs_to_copy, trust_code)
        self.request = request
        """With the runs that have been added."""
        self._store, self._metric, self._budget = store, comparison.metric, budget
        self._tests = [_test_of(verdict, budget) for verdict in offer.verdicts]
        self._has_begun = False

    def next_round(self) -> list[Job]:
        """Starts it. Runs that were stopped earlier finish first, but stopping one now ends the work."""
        cohorts = replace(self.request, metric=self._metric).read().cohorts
        pairs = [(test, _having(cohorts, test.first), _having(cohorts, test.second)) for test in self._tests]
        wanted: dict[str, tuple[Cohort, int, list[SequentialTest]]] = {}
        for test, first, second in pairs:
            seen = min(len(first.entries), len(second.entries))
            found = sequential_test_of(first, second, self._metric)
            if found and found.decision.sign:
                continue
            count = min(self._budget, max(_FIRST_ROUND, seen + max(2, seen // 4)))
            for cohort in (first, second):
                _, before, tests = wanted.get(cohort.label, (cohort, 0, []))
                wanted[cohort.label] = cohort, max(before, count), [*tests, test]
        unfinished = [
            runs
            for cohort, _, _ in wanted.values()
            if (runs := [entry.run for entry in cohort.entries if entry.record.status not in HAS_ENDED])
        ]
        had_begun, self._has_begun = self._has_begun, True
        if unfinished:
            return [] if had_begun else [Job.enqueue(prepare_resume(runs, {})) for runs in unfinished]
        return [
            self._start(cohort, count - len(cohort.entries), tests)
            for cohort, count, tests in wanted.values()
            if count > len(cohort.entries)
        ]

    def _start(self, cohort: Cohort, count: int, tests: list[SequentialTest]) -> Job:
        runs = more_seeds(cohort.entries, count, tests, self._store)
        self.request = replace(self.request, runs=[*self.request.runs, *runs[-count:]])
        return Job.enqueue(runs)


def add_seeds_until_decided(
    request: Request, most_seeds: int = USUAL_BUDGET, store: RunStore | None = None, trust_code: bool = False
) -> Comparison:
    """Returns when the training has ended. The runs go into `store`, or else beside the first."""
    adder = SeedAdder(store or RunStore(request.runs[0].path.parent), request, most_seeds, trust_code)
    while jobs := adder.next_round():
        while not all([job.is_over() for job in jobs]):  # noqa: C419 - asking launches a job that is due
            next((job for job in jobs if job.active_runs()), jobs[0]).wait(0.2)
        for job in jobs:
            job.records()
    return adder.request.read()


def _added_before(store: RunStore, runs: Sequence[Run]) -> list[Run]:
    """A test that began afresh without them would be a second chance at a false verdict."""
    ids = {run.id for run in runs}
    return [
        entry.run
        for entry in reversed(store.listing().entries)
        if entry.run.id not in ids
        and any(
            ids.intersection(it.first) and ids.intersection(it.second) for it in entry.record.sequential_tests
        )
    ]


def _test_of(verdict: Verdict, budget: int) -> SequentialTest:
    if verdict.sequential:
        return verdict.sequential.test.model_copy(update={"most_seeds": budget})
    first, second = ([entry.run.id for entry in it.cohort.entries] for it in (verdict.first, verdict.second))
    return SequentialTest(first=first, second=second, most_seeds=budget)


def _seeds_seen(verdict: Verdict) -> int:
    counts = (len(side.cohort.entries) for side in (verdict.first, verdict.second))
    return min(verdict.sequential.decision.seeds if verdict.sequential else counts)


def _having(cohorts: Sequence[Cohort], ids: Sequence[str]) -> Cohort:
    return next(each for each in cohorts if any(entry.run.id in ids for entry in each.entries))
