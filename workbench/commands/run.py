"""Train an experiment file or a preset."""

import signal
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from types import FrameType

from workbench.commands.options import add_json, add_runs_dir, print_json, say
from workbench.commands.progress import JobProgress
from workbench.experiment.documents import parse_assignment
from workbench.experiment.files import read_experiment
from workbench.experiment.presets import locate_experiment
from workbench.experiment.seeds import parse_seeds
from workbench.runs.record import Record
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.runs.supervisor import Job

EXAMPLES = """\
workbench run cartpole-ppo
workbench run cartpole-ppo --seeds 0-9 --set algorithm.clip_range=0.1
workbench run my-experiment.toml --json > results.json"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("experiment", metavar="FILE_OR_PRESET", help="a TOML file, or a preset's name")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting, such as training.steps=5000; repeat it for several",
    )
    parser.add_argument("--seeds", metavar="SEEDS", help="one run for each seed, such as 0-9 or 1,3,7")
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    overrides = dict(parse_assignment(text) for text in arguments.set)
    file = read_experiment(locate_experiment(arguments.experiment), overrides)
    seeds = file.seeds if arguments.seeds is None else parse_seeds(arguments.seeds)
    with _Interrupts() as interrupts:
        records = _follow(Job.launch(RunStore(arguments.runs_dir), [file.experiment], seeds), interrupts)
    _print_results(records, arguments.json)
    if interrupts.count:
        return 130
    return (
        0 if records and all(record.status in ("finished", "stopped") for record in records.values()) else 1
    )


class _Interrupts:
    """Counts Ctrl-C and requests to terminate, in place of dying of them."""

    def __enter__(self) -> "_Interrupts":
        self.count = 0
        self._before = {
            number: signal.signal(number, self._note) for number in (signal.SIGINT, signal.SIGTERM)
        }
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self.count += 1


def _follow(job: Job, interrupts: _Interrupts) -> dict[Run, Record]:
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
            progress.show(list(records.values()))
            if over:
                return records
            time.sleep(0.2)


def _print_results(records: Mapping[Run, Record], as_json: bool) -> None:
    for run, record in records.items():
        if record.error:
            say(f"{record.name}, seed {record.seed}, {record.status}: {record.error}")
            say(f"Its log is {run.log_file}")
    if as_json:
        print_json([_result(run, record) for run, record in records.items()])
        return
    for run, record in records.items():
        score = record.summary.get(record.score)
        outcome = "" if score is None else f"  {record.score} {score:.4g}"
        work = f"{record.step:,} steps in {record.seconds:.1f} s"
        print(f"{run.id}  seed {record.seed}  {record.status}  {work}{outcome}")


def _result(run: Run, record: Record) -> dict[str, object]:
    return {
        "id": run.id,
        "path": str(run.path),
        "seed": record.seed,
        "status": record.status,
        "steps": record.step,
        "seconds": record.seconds,
        "summary": record.summary,
    }
