"""Diagnosing a run as it trains, to stop it on a severe fault and to keep its last good checkpoint."""

import math

from workbench.analysis.diagnosis.diagnoser import Diagnoser
from workbench.analysis.diagnosis.finding import Finding
from workbench.runs.metrics.log import MetricReader
from workbench.runs.run import Run
from workbench.system.translation import tr

# It looks whenever the step has grown by this factor: often at first, and a few hundred times in all.
_GROWTH = 1.02


class Watchdog:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._metrics = MetricReader(run.metrics_file)
        self._diagnoser = Diagnoser(run.stored_record(), run.document())
        self._looked_at: int | None = None
        self._forgiven: set[tuple[str, int]] = set()

    def reason_to_stop(self, step: int) -> str:
        """Call it after each point. Whoever resumes or forks a run has accepted its earlier faults."""
        look = int(math.log(max(1, step), _GROWTH))
        if look == self._looked_at:
            return ""
        severe = {(each.rule, each.step): each for each in self._examine() if each.severity == "error"}
        if self._looked_at is None:
            self._forgiven = {key for key, finding in severe.items() if finding.step < step}
        self._looked_at = look
        for key, finding in severe.items():
            if key not in self._forgiven:
                return tr(
                    "It stopped itself at step {step:,}. {title}. {evidence}",
                    step=step,
                    title=finding.title,
                    evidence=finding.evidence,
                )
        return ""

    def steps_to_keep(self) -> set[int]:
        self._examine()
        return self._diagnoser.steps_worth_keeping(each.step for each in self._run.checkpoints().all())

    def _examine(self) -> list[Finding]:
        self._metrics.read()
        return self._diagnoser.examine(self._metrics.curves)
