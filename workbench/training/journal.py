"""Everything that the training process writes into one run's folder."""

import math
from typing import Any

from workbench.runs.metric_log import Metrics, MetricWriter
from workbench.runs.record import ACTIVE, Status
from workbench.runs.run import Run


class Journal:
    """Holds the run's lock from construction until `end`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._lock = run.lock()
        self._lock.acquire(timeout=30)
        self.record = run.stored_record()
        self._metrics = MetricWriter(run.metrics_file)
        self._latest: Metrics = {}

    @property
    def is_open(self) -> bool:
        return self.record.status in ACTIVE

    def log(self, step: int, seconds: float, metrics: Metrics) -> None:
        self.record.step, self.record.seconds = int(step), seconds
        if metrics:
            self._metrics.append(step, seconds, metrics)
            self._latest |= metrics

    def publish(self, **changes: Any) -> None:
        """Write the record, with these fields changed."""
        summary = {
            name: float(value) if math.isfinite(value) else None for name, value in self._latest.items()
        }
        self.record = self.record.model_copy(update=changes | {"summary": summary})
        self.run.write_record(self.record)

    def end(self, status: Status, **changes: Any) -> None:
        if not self.is_open:
            return
        self.run.log(
            f"{status.capitalize()} at step {self.record.step:,}. {changes.get('error', '')}".strip()
        )
        self.publish(status=status, activity="", activity_done=None, **changes)
        self._metrics.close()
        self._lock.release()
