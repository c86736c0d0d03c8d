"""Check that this machine, or a host, is ready to train."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from dataclasses import asdict

from workbench.commands.terminal.options import add_json, print_json, say
from workbench.doctor.check import Check
from workbench.doctor.examination import examine
from workbench.doctor.remote import examine_host
from workbench.experiment.base import Training
from workbench.system.errors import InputError

EXAMPLES = """\
workbench doctor
workbench doctor --device cuda:1 --json
workbench doctor --host lab"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", default="auto", metavar="D", help="auto (default), cpu, cuda, cuda:N or mps"
    )
    parser.add_argument("--host", metavar="NAME", help="check this host in place of this machine")
    add_json(parser)


def execute(arguments: Namespace) -> int:
    device, output = _known_device(arguments.device), sys.stdout
    checks: list[Check] = []
    # Libraries print, and stdout is for the result alone.
    with redirect_stdout(sys.stderr):
        for check in examine_host(arguments.host, device, say) if arguments.host else examine(device):
            checks.append(check)
            if not arguments.json:
                print(check.line(), file=output, flush=True)
    failed = sum(not check.passed for check in checks)
    if arguments.json:
        print_json([asdict(check) for check in checks])
    else:
        say(f"{failed} of {len(checks)} checks failed." if failed else "It is ready to train.")
    return 1 if failed else 0


def _known_device(name: str) -> str:
    try:
        return Training(device=name).device
    except ValueError:
        raise InputError(
            "'{device}' is not a device. Use auto, cpu, cuda, cuda:N or mps.", device=name
        ) from None
