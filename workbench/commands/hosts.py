"""Add, check or remove the machines that can train over ssh."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from workbench.commands.terminal.options import add_json, add_runs, aligned, named_runs, print_json, say
from workbench.jobs.remote.ssh.addresses import Address, add_host, list_hosts, remove_host

EXAMPLES = """\
workbench hosts add gpu ada@gpu.example.org
workbench hosts add lab lab-server --python /opt/conda/bin/python --folder /scratch/ada
workbench hosts
workbench run cartpole-ppo --set training.host=gpu
workbench hosts fetch RUN
workbench hosts remove gpu"""


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    actions = parser.add_subparsers(
        dest="action", metavar="ACTION", title="actions (with none, it checks all)"
    )
    add = actions.add_parser("add", help="add a host, or change one, and check it")
    add.add_argument("name", metavar="NAME", help="what training.host calls it")
    add.add_argument("destination", metavar="DESTINATION", help="as for ssh: an alias, or user@machine")
    add.add_argument("--ssh-config", default="", metavar="FILE", help="in place of ~/.ssh/config")
    add.add_argument("--python", default="", metavar="PATH", help="a Python there whose torch is to be used")
    add.add_argument(
        "--folder", default="", metavar="DIR", help="a folder there, in place of the home folder"
    )
    remove = actions.add_parser("remove", help="forget a host; nothing there is deleted")
    remove.add_argument("name", metavar="NAME")
    add_runs(actions.add_parser("fetch", help="bring all the checkpoints that runs have left on a host"))
    for action in actions.choices.values():
        add_json(action, inherited=True)


def execute(arguments: Namespace) -> int:
    match arguments.action:
        case "add":
            options = (arguments.ssh_config, arguments.python, arguments.folder)
            added = add_host(arguments.name, arguments.destination, *options)
            say(f"Added {added.name}.")
            _check([added], arguments.json)
        case "remove":
            remove_host(arguments.name)
            say(f"Removed {arguments.name}. Its files are still there, and any job goes on.")
        case "fetch":
            for run in named_runs(arguments):
                for checkpoint in run.checkpoints().all():
                    checkpoint.fetch(with_training_state=True)
                say(f"All checkpoints of {run.id} are here.")
        case _:
            if not (hosts := list_hosts()):
                say("There are no hosts. Add one with `workbench hosts add NAME DESTINATION`.")
            _check(hosts, arguments.json)
    return 0


def _check(hosts: Sequence[Address], as_json: bool) -> None:
    from workbench.jobs.remote.ssh.calling import check_host  # Every command's help imports this module.

    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(check_host, hosts))
    for reach in filter(lambda reach: reach.trouble, found):
        say(reach.trouble)
    if as_json:
        print_json(
            [
                {"name": each.name, "reachable": each.reachable, "devices": list(each.devices)}
                for each in found
            ]
        )
        return
    rows = [
        (host.name, host.destination, "; ".join(each.devices.values()) if each.reachable else "not reachable")
        for host, each in zip(hosts, found, strict=True)
    ]
    for line in aligned(rows):
        print(line)
