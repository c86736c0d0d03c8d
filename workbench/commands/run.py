"""Train an experiment file or a preset."""

from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.following import follow_job, print_results
from workbench.commands.terminal.options import add_experiment, add_json, add_runs_dir, changes_of
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.seeds import parse_seeds
from workbench.jobs.supervisor import Job
from workbench.runs.store import RunStore

EXAMPLES = """\
workbench run cartpole-ppo
workbench run cartpole-ppo --seeds 0-9 --set algorithm.clip_range=0.1
workbench run cartpole-ppo --set training.host=gpu
workbench run my-experiment.toml --json > results.json"""


def configure(parser: ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--now", action="store_true", help="train at once, past the queue")
    parser.add_argument("--detach", action="store_true", help="put it in the queue and return")
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    file = read_experiment(locate_experiment(arguments.experiment), changes_of(arguments))
    seeds = file.seeds if arguments.seeds is None else parse_seeds(arguments.seeds)

    def start() -> Job:
        return Job.launch(RunStore(arguments.runs_dir), [file.experiment], seeds, now=arguments.now)

    if arguments.detach:
        print_results(start().records(), arguments.json)
        return 0
    return follow_job(start, arguments.json)
