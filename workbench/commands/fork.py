"""Start a new run from any checkpoint of another, with changed settings."""

from argparse import ArgumentParser, Namespace

from workbench.commands.resume import add_runs_and_changes
from workbench.commands.terminal.consent import with_consent
from workbench.commands.terminal.following import follow_job
from workbench.commands.terminal.options import add_checkpoint, changes_of, named_runs
from workbench.jobs.forking import prepare_fork
from workbench.jobs.resuming import other_seeds
from workbench.jobs.supervisor import Job
from workbench.runs.store import RunStore

EXAMPLES = """\
workbench fork RUN --checkpoint 20480 --set algorithm.learning_rate=1e-4
workbench fork RUN --all-seeds --checkpoint best --set task.env_args.is_slippery=true"""


def configure(parser: ArgumentParser) -> None:
    add_runs_and_changes(parser, "change a setting, such as algorithm.gamma=0.9; repeat it for several")
    add_checkpoint(parser)


def execute(arguments: Namespace) -> int:
    parents, changes = named_runs(arguments), changes_of(arguments)
    parents += other_seeds(parents) if arguments.all_seeds else []
    store = RunStore(arguments.runs_dir or parents[0].path.parent)
    forks = with_consent(
        lambda trusted: prepare_fork(store, parents, arguments.checkpoint, changes, trusted),
        arguments.trust_code,
    )
    return follow_job(lambda: Job.enqueue(forks), arguments.json)
