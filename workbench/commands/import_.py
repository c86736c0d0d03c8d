"""Make runs out of the logs of TensorBoard, W&B and training libraries, or out of tables."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.commands.terminal.following import run_result
from workbench.commands.terminal.options import add_json, add_runs_dir, print_json, say
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

EXAMPLES = """\
workbench import tensorboard-logs/
workbench import output/checkpoint-500/trainer_state.json --json
workbench import logs/PPO_1 logs/PPO_2 logs/PPO_3 --group 'PPO baseline'"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a log, or a folder to search")
    parser.add_argument("--group", default="", metavar="NAME", help="take them as seeds of one experiment")
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    from workbench.runs.importers.paths import import_paths

    imported, refusals = [], []
    for outcome in import_paths(RunStore(arguments.runs_dir).folder, arguments.paths, arguments.group):
        if isinstance(outcome, str):
            refusals.append(outcome)
            continue
        imported.append(outcome)
        record = outcome.record
        for note in outcome.notes:
            say(f"{record.name}: {note}")
        if not arguments.json:
            contents = f"{len(record.summary):,} metrics to step {record.step:,}"
            print(f"{outcome.run.id}  {outcome.change:9}  {record.name}, seed {record.seed}  {contents}")
    if not imported:
        raise InputError("\n".join(refusals))
    for refusal in refusals:
        say(f"Left out: {refusal}")
    if arguments.json:
        print_json(
            [
                run_result(each.run, each.record)
                | {"name": each.record.name, "change": each.change, "notes": each.notes}
                for each in imported
            ]
        )
    return 0
