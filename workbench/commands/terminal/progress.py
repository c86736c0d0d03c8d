"""A job's progress bar, on stderr."""

import sys
from collections.abc import Sequence

from tqdm import tqdm

from workbench.runs.record import Record


class JobProgress:
    """One bar for each stack, from when it starts, so that refused input prints its message alone."""

    def __init__(self) -> None:
        self._bar: tqdm | None = None
        self._stack = -1
        self._said: set[str] = set()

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
        for number in sorted(
            {record.stack for record in records if record.device and record.stack >= self._stack}
        ):
            self._show_stack(number, [record for record in records if record.stack == number])

    def _show_stack(self, number: int, stack: Sequence[Record]) -> None:
        if self._bar is None or number != self._stack:
            self.__exit__()
            self._stack = number
            self._bar = tqdm(
                desc=stack[0].name + (f", {len(stack)} seeds" if len(stack) > 1 else ""),
                total=sum(record.total_steps for record in stack),
                unit="step",
                unit_scale=stack[0].total_steps >= 10_000,
                dynamic_ncols=True,
                miniters=0,
                mininterval=0.1 if sys.stderr.isatty() else 10,
                smoothing=0,
            )
        rewards = [reward for record in stack if (reward := record.summary.get("reward/mean")) is not None]
        latest = f"reward {sum(rewards) / len(rewards):.4g}" if rewards else ""
        self._bar.set_postfix_str(stack[0].activity or latest, refresh=False)
        self._bar.update(sum(min(record.step, record.total_steps) for record in stack) - self._bar.n)
