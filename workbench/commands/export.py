"""Write a run's policy or model so that it loads without RL Workbench."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from workbench.commands.terminal.consent import add_trust, with_consent
from workbench.commands.terminal.options import add_checkpoint, add_run, named_run, say
from workbench.runs import consent
from workbench.training.exporting import export_run

EXAMPLES = "workbench export RUN exported --checkpoint best"


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder to write into")
    add_checkpoint(parser)
    add_trust(parser)
    parser.add_argument(
        "--adapter", action="store_true", help="write a LoRA run's adapter, not a merged model"
    )


def execute(arguments: Namespace) -> int:
    run = named_run(arguments)

    def export(trusted: bool) -> int:
        if trusted:
            consent.settle([run], trusted)
        with redirect_stdout(sys.stderr):
            return export_run(run, arguments.folder, arguments.checkpoint, arguments.adapter)

    step = with_consent(export, arguments.trust_code)
    say(f"Wrote the checkpoint at step {step:,} to {arguments.folder}.")
    return 0
