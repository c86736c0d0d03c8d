"""Train a grid or a search over settings, and rank the trials."""

from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.consent import add_trust
from workbench.commands.terminal.options import (
    add_experiment,
    add_json,
    add_runs_dir,
    changes_of,
    print_json,
    say,
)
from workbench.commands.terminal.sweeps import follow_sweep, report_sweep, resume_and_follow
from workbench.experiment.documents import parse_assignment
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.seeds import parse_seeds
from workbench.jobs.duration import describe_time
from workbench.jobs.sweeps.folder import find_sweep, list_sweeps
from workbench.jobs.sweeps.starting import define_sweep, start_sweep
from workbench.jobs.sweeps.wording import describe_size
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

EXAMPLES = """\
workbench sweep cartpole-ppo --vary "algorithm.gamma=0.9, 0.99" --vary "algorithm.epochs=4, 20" --seeds 0-2
workbench sweep cartpole-ppo --vary "algorithm.learning_rate=1e-5..1e-2 log" --search 20
workbench sweep --vary task.env=CartPole-v1,Acrobot-v1 --vary algorithm.name=ppo,dqn --seeds 0-4
workbench sweep my-sweep.toml --dry-run
workbench sweep --show last
workbench sweep --resume last"""


def configure(parser: ArgumentParser) -> None:
    add_experiment(parser, required=False)
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=VALUES",
        help="a list such as 0.9,0.99 or a range such as '1e-4..1e-2 log x5'; repeat it for several",
    )
    parser.add_argument("--search", type=int, metavar="TRIALS", help="search with Optuna, in place of a grid")
    parser.add_argument("--dry-run", action="store_true", help="count the runs and start nothing")
    parser.add_argument("--detach", action="store_true", help="put it in the queue and return")
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--show", metavar="SWEEP", help="print an earlier sweep's results: its id, or last")
    earlier.add_argument("--resume", metavar="SWEEP", help="go on with a stopped or interrupted sweep")
    add_trust(parser)
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    store = RunStore(arguments.runs_dir)
    if arguments.show:
        report_sweep(find_sweep(store, arguments.show), arguments.json)
        return 0
    if arguments.resume:
        defining = ("experiment", "set", "seeds", "vary", "search", "dry_run")
        if any(getattr(arguments, name) for name in defining):
            raise InputError(
                "A sweep goes on as it was defined, so --resume takes no experiment, settings or --dry-run. "
                "To change it, start a new sweep from its sweep.toml."
            )
        folder = find_sweep(store, arguments.resume)
        return resume_and_follow(folder, arguments.trust_code, arguments.json, arguments.detach)
    if not (arguments.experiment or arguments.vary):
        ids = ", ".join(folder.id for folder in list_sweeps(store)[:10]) or "there are none yet"
        raise InputError(f"Name an experiment file or a preset, or --show an earlier sweep ({ids}).")
    changes = changes_of(arguments)
    if arguments.seeds is not None:
        changes["seeds"] = parse_seeds(arguments.seeds)
    if arguments.search is not None:
        changes |= {"sweep.method": "search", "sweep.trials": arguments.search}
    vary = dict(map(_varied, arguments.vary))
    path = locate_experiment(arguments.experiment) if arguments.experiment else None
    sweep = define_sweep(store, path, changes, vary)
    say(" ".join([*describe_size(sweep), *describe_time(sweep)]))
    if arguments.dry_run:
        if arguments.json:
            print_json({"trials": sweep.trial_count, "runs": sweep.run_count, "grid": sweep.grid})
        else:
            print(*map(sweep.trial_name, sweep.grid), sep="\n", end="\n" * bool(sweep.grid))
        return 0
    return follow_sweep(lambda: start_sweep(store, sweep), arguments.json, arguments.detach)


def _varied(text: str) -> tuple[str, object]:
    key, value = parse_assignment(text)
    return key, value if isinstance(value, list | str) else text.partition("=")[2]
