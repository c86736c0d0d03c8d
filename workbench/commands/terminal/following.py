"""Following a job from the terminal: progress, Ctrl-C, the results and the exit status."""

import math
import signal
import time
from collections.abc import Callable, Mapping
from types import FrameType

from workbench.analysis.accuracy import accuracy_context
from workbench.commands.terminal.options import print_json, say
from workbench.commands.terminal.progress import JobProgress
from workbench.jobs.queue.status import describe_wait
from workbench.jobs.supervisor import Job
from workbench.runs.record import Record
from workbench.runs.run import Run

_SECONDS_OF_ONE_REQUEST = 2


def follow_job(start: Callable[[], Job], as_json: bool, report: Callable[[], None] | None = None) -> int:
    """`report` prints the results, in place of a line for each run."""
    with Interrupts() as interrupts:
        records = _follow(job := start(), interrupts)
    job.queue.release_dispatcher()
    if report:
        _say_errors(records)
        report()
    else:
        print_results(records, as_json)
    gone = [run for run in job.runs if not run.experiment_file.exists()]
    for run in gone:
        say(
            f"The folder {run.path} was renamed, moved or deleted, which ended its training. "
            "If you still have it, `workbench resume FOLDER` continues from its last checkpoint."
        )
    if interrupts.count:
        return 130
    # One that is active has been stopped and resumed alone since.
    ended_well = all(record.status not in ("failed", "interrupted") for record in records.values())
    return 0 if records and ended_well and not gone else 1


class Interrupts:
    """Counts Ctrl-C and requests to terminate, in place of dying of them."""

    def __enter__(self) -> "Interrupts":
        self.count, self._last = 0, -math.inf
        self._before = {
            number: signal.signal(number, self._note) for number in (signal.SIGINT, signal.SIGTERM)
        }
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def _note(self, number: int, frame: FrameType | None) -> None:
        # `timeout` and Slurm signal the process and then its group, which is still one request.
        if number == signal.SIGINT or time.monotonic() - self._last > _SECONDS_OF_ONE_REQUEST:
            self.count += 1
        self._last = time.monotonic()


def _follow(job: Job, interrupts: Interrupts) -> dict[Run, Record]:
    obeyed = 0
    with JobProgress() as progress:
        while True:
            if interrupts.count > obeyed:
                obeyed = interrupts.count
                job.steer("stop" if obeyed == 1 else "abort")
                progress.write(
                    "Saving and stopping. Ctrl-C again stops at once." if obeyed == 1 else "Stopping."
                )
            over = job.is_over()
            records = job.records()
            if not over and (job.is_left_to_the_queue or any(map(_waits_on_a_host, records.values()))):
                if wait := describe_wait(job.runs[-1]):
                    progress.say_once(
                        f"{wait}.", f"`workbench queue start {job.queue_entry}` starts it at once."
                    )
                progress.say_once(job.queue.read().trouble)
            progress.show(list(records.values()))
            if obeyed and any(record.out_of_touch for record in records.values()):
                progress.write("The host is told to stop as soon as it answers.")
                return records
            if over:
                return records
            job.wait(0.2)


def _waits_on_a_host(record: Record) -> bool:
    return bool(record.host) and record.status == "queued" and not record.activity


def _say_errors(records: Mapping[Run, Record]) -> None:
    for run, record in records.items():
        if record.error:
            say(f"{record.name}, seed {record.seed}, {record.status}: {record.error}")
            say(f"Its log is {run.log_file}")


def print_results(records: Mapping[Run, Record], as_json: bool) -> None:
    _say_errors(records)
    if as_json:
        print_json([run_result(run, record) for run, record in records.items()])
        return
    for run, record in records.items():
        outcome = "".join(_figure(record, name) for name in dict.fromkeys((record.score, "eval/accuracy")))
        work = f"{record.step:,} steps in {record.seconds:.1f} s"
        print(f"{run.id}  seed {record.seed}  {record.status}  {work}{outcome}")


def _figure(record: Record, name: str) -> str:
    if (value := record.summary.get(name)) is None:
        return ""
    context = accuracy_context(record.summary, name)
    return f"  {name} {value:.4g}" + (f" ({context})" if context else "")


def run_result(run: Run, record: Record) -> dict[str, object]:
    return {
        "id": run.id,
        "path": str(run.path),
        "seed": record.seed,
        "status": record.status,
        "steps": record.step,
        "seconds": record.seconds,
        "summary": record.summary,
    }
