"""Say what isolation this machine gives generated code, and agree to run it without."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from workbench.commands.terminal.options import add_json, print_json
from workbench.sandbox.isolation import detect_isolation, withdraw_agreement


def configure(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--agree", action="store_true", help="run generated code despite what is missing")
    choice.add_argument("--withdraw", action="store_true", help="take that agreement back")
    add_json(parser)


def execute(arguments: Namespace) -> int:
    isolation = detect_isolation()
    if arguments.withdraw:
        withdraw_agreement()
    elif arguments.agree and isolation.mechanism and isolation.missing:
        isolation.agree()
    if arguments.json:
        print_json(asdict(isolation) | {"allowed": isolation.is_allowed})
        return 0
    print(isolation.statement(), *(f"Not used: {failure}" for failure in isolation.failures), sep="\n")
    if isolation.mechanism and isolation.missing:
        if isolation.is_allowed:
            print("You have agreed to run it all the same. To take that back, add --withdraw.")
        else:
            print("It will not be run unless you agree. To do so, add --agree.")
    return 0
