"""List, reorder or cancel what is in the queue, and choose where it trains."""

import time
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from workbench.commands.terminal.options import add_json, add_runs_dir, positive, print_json, say
from workbench.jobs.queue.queue import Queue
from workbench.jobs.queue.status import describe_place, read_items
from workbench.jobs.stopping import SECONDS_TO_FORCE
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

EXAMPLES = """\
workbench queue
workbench queue move 3fa9c1 1
workbench queue cancel 3fa9c1
workbench queue cancel 3fa9c1 --force
workbench queue limit --cores 4 --gpus all
workbench queue cluster ray://head:10001
workbench queue wait"""

_ID = "its id in the queue, or the id of one of its runs"


def configure(parser: ArgumentParser) -> None:
    add_runs_dir(parser)
    add_json(parser)
    actions = parser.add_subparsers(
        dest="action", metavar="ACTION", title="actions (each then lists the queue)"
    )
    move = actions.add_parser("move", help="give a waiting job or sweep another place")
    move.add_argument("id", metavar="ID", help=_ID)
    move.add_argument("place", type=positive, metavar="PLACE", help="1 is the front")
    cancel = actions.add_parser("cancel", help="take out what waits; save and stop what trains")
    cancel.add_argument("ids", nargs="*", metavar="ID", help=_ID)
    cancel.add_argument("--all", action="store_true", help="everything in the queue")
    cancel.add_argument(
        "--force", action="store_true", help="end it at once, without saving, even if it hangs"
    )
    start = actions.add_parser("start", help="train a waiting job at once, here or on its host")
    start.add_argument("id", metavar="ID", help=_ID)
    limit = actions.add_parser("limit", help="say how much of this machine the queue may fill")
    for option in ("--cores", "--gpus"):
        limit.add_argument(option, type=_count_or_all, metavar="N", help="a number, or all")
    cluster = actions.add_parser("cluster", help="send the jobs to a Ray cluster")
    cluster.add_argument("address", metavar="ADDRESS", help="ray://host:10001, host:6379, auto, or off")
    actions.add_parser("wait", help="return when the queue is empty")
    for action in actions.choices.values():
        add_runs_dir(action)
        add_json(action, inherited=True)


def execute(arguments: Namespace) -> int:
    queue = Queue(RunStore(arguments.runs_dir).folder)
    _act(queue, arguments)
    if getattr(arguments, "force", False):
        _wait_for_forced_jobs(queue)
    queue.keep_moving()
    state = queue.read()
    items = read_items(queue, state)
    if state.trouble:
        say(state.trouble)
    for item in items:
        if item.status == "stopping":
            say(f"{item.id} is saving and stopping. If it hangs: workbench queue cancel {item.id} --force")
    if arguments.json:
        print_json([asdict(item) for item in items])
        return 0
    say(describe_place(state) + ("" if items else " The queue is empty."))
    for item in items:
        runs = f"{'sweep of ' * item.is_sweep}{item.run_count} run{'s' * (item.run_count != 1)}"
        print(
            f"{item.place or '-':>3}  {item.id}  {item.status:<8} {item.done:>4.0%}",
            f"{item.title} ({runs})",
            item.note,
            sep="  ",
        )
    return 0


def _wait_for_forced_jobs(queue: Queue) -> None:
    deadline = time.monotonic() + SECONDS_TO_FORCE
    while time.monotonic() < deadline:
        live = [entry for entry in queue.read().entries if not queue.has_ended(entry)]
        if not any(run.command() == "abort" for entry in live for run in queue.runs_of(entry)):
            return
        time.sleep(0.1)


def _count_or_all(text: str) -> int:
    return 0 if text == "all" else positive(text)


def _act(queue: Queue, arguments: Namespace) -> None:
    match arguments.action:
        case "move":
            queue.move(arguments.id, arguments.place)
        case "cancel" if arguments.all:
            queue.cancel_all(arguments.force)
        case "cancel":
            if not arguments.ids:
                raise InputError("Name what to cancel, or give --all. `workbench queue` lists the ids.")
            queue.cancel(*arguments.ids, force=arguments.force)
        case "start":
            queue.start_now(arguments.id)
        case "limit":
            state = queue.read()
            queue.limit(
                state.cores if arguments.cores is None else arguments.cores or None,
                state.gpus if arguments.gpus is None else arguments.gpus or None,
            )
        case "cluster":
            queue.use_cluster("" if arguments.address == "off" else arguments.address)
        case "wait":
            while not all(map(queue.has_ended, queue.read().entries)):
                queue.keep_moving()
                time.sleep(0.3)
            queue.release_dispatcher()
