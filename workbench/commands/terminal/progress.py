"""A job's progress bar, on stderr."""

import sys
from collections.abc import Sequence

from tqdm import tqdm

from workbench.runs.record import ACTIVE, Record


class JobProgress:
    """One bar for all the runs. It waits for the first to start, so that a refusal is printed alone."""

    def __init__(self) -> None:
        self._bar: tqdm | None = None
        self._said: set[str] = set()
        self._is_in_touch = True

    def __enter__(self) -> "JobProgress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def write(self, message: str) -> None:
        tqdm.write(message, file=sys.stderr)

    def say_once(self, *messages: str) -> None:
        for message in messages:
            if message and message not in self._said:
                self._said.add(message)
                self.write(message)

    def show(self, records: Sequence[Record]) -> None:
        for record in records:
            preparing = record.activity if record.status == "running" and not record.device else ""
            self.say_once("" if preparing == "Preparing" else preparing, record.device_note, *record.notices)
        self._show_host([record for record in records if record.host and record.status in ACTIVE])
        if any(record.device and not record.resumption for record in records):
            self._advance(records)

    def _show_host(self, records: Sequence[Record]) -> None:
        for record in records:
            if record.status == "queued" and (done := record.activity_done):
                self.say_once(f"{record.activity}: {int(10 * done) / 10:.0%}")
            elif record.status == "queued":
                self.say_once(record.activity)
        cause = next((record.out_of_touch for record in records if record.out_of_touch), "")
        if records and self._is_in_touch == bool(cause):
            self._is_in_touch = not cause
            self.write(f"Out of touch, and trying again. {cause}" if cause else "In touch again.")

    def _advance(self, records: Sequence[Record]) -> None:
        taken = sum(min(record.step, _planned(record)) for record in records)
        # While some train on, the time left does not count the steps that ended runs will never take.
        owing = [record for record in records if record.status in ACTIVE] or records
        total = taken + sum(max(0, _planned(record) - record.step) for record in owing)
        running = [record for record in records if record.status == "running"]
        if self._bar is None:
            self._bar = tqdm(
                desc=_title(records, running),
                total=total,
                initial=taken,
                unit="step",
                unit_scale=total >= 10_000,
                dynamic_ncols=True,
                miniters=0,
                mininterval=0.1 if sys.stderr.isatty() else 10,
                smoothing=0,
            )
        elif running:
            self._bar.set_description_str(_title(records, running), refresh=False)
        if shown := running or [record for record in records if record.step][-1:]:
            group = [record for record in records if record.group == shown[0].group]
            rewards = [reward for each in group if (reward := each.summary.get("reward/mean")) is not None]
            latest = f"reward {sum(rewards) / len(rewards):.4g}" if rewards else ""
            self._bar.set_postfix_str(shown[0].activity or latest, refresh=False)
        self._bar.total = total
        self._bar.update(taken - self._bar.n)


def _planned(record: Record) -> int:
    """A run that is to be trained further has its new length only once it starts."""
    asked = record.resumption.changes if record.resumption and record.status in ACTIVE else {}
    return int(asked.get("training.steps") or record.total_steps)


def _title(records: Sequence[Record], running: Sequence[Record]) -> str:
    if len({record.group for record in records}) > 1:
        return f"{len(records)} runs" + (f", now {running[0].name}" if running else "")
    return records[0].name + (f", {len(records)} seeds" if len(records) > 1 else "")
