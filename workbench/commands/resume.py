"""Resume a run or a sweep, continue a paused run, or train a finished one further."""

from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.consent import add_trust, with_consent
from workbench.commands.terminal.following import follow_job, print_results
from workbench.commands.terminal.options import add_changes, add_json, add_runs, changes_of, named_runs, say
from workbench.commands.terminal.steering import reach_hosts
from workbench.commands.terminal.sweeps import named_sweep, resume_and_follow
from workbench.jobs.resuming import left_to_train, other_seeds, prepare_resume
from workbench.jobs.stopping import give_command
from workbench.jobs.supervisor import Job
from workbench.runs.record import ACTIVE
from workbench.system.errors import InputError

EXAMPLES = """\
workbench resume RUN
workbench resume RUN --all-seeds --set training.steps=200000
workbench resume SWEEP"""


def add_runs_and_changes(parser: ArgumentParser, change_help: str) -> None:
    add_runs(parser)
    add_changes(parser, change_help)
    parser.add_argument("--all-seeds", action="store_true", help="also the seeds that were started with it")
    add_trust(parser)
    add_json(parser)


def configure(parser: ArgumentParser) -> None:
    add_runs_and_changes(parser, "change a setting under [training], such as training.steps=5000")


def execute(arguments: Namespace) -> int:
    if sweep := named_sweep(arguments):
        if arguments.set:
            raise InputError("A sweep goes on as it was defined. To change a trial, resume its run.")
        return resume_and_follow(sweep, arguments.trust_code, arguments.json)
    runs, changes = named_runs(arguments), changes_of(arguments)
    chosen = runs + other_seeds(runs) if arguments.all_seeds else runs
    if paused := [run for run in chosen if run.command() == "pause" and run.record().status in ACTIVE]:
        if changes:
            raise InputError("Run {id} is paused. To change its settings, stop it first.", id=paused[0].id)
        give_command(paused, "run")
        reach_hosts(paused)
        say(f"Continuing {', '.join(run.id for run in paused)}.")
        if not (runs := [run for run in chosen if run.record().status not in (*ACTIVE, "finished")]):
            print_results({run: run.record() for run in paused}, arguments.json)
            return 0
    ended = [run for run in other_seeds(runs) if run.record().status not in ACTIVE]
    others = [run for run in left_to_train([*runs, *ended], changes) if run not in runs]
    if not arguments.all_seeds and any(run.record().status != "finished" or changes for run in others):
        say(f"Other seeds, which are left as they are: {len(others)}. Add --all-seeds to take them too.")
    runs = left_to_train(runs + others if arguments.all_seeds else runs, changes)
    job = with_consent(lambda trusted: prepare_resume(runs, changes, trusted), arguments.trust_code)
    return follow_job(lambda: Job.enqueue(job), arguments.json)
