"""Write a run's policy or model so that it loads without RL Workbench."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from workbench.commands.terminal.consent import mention_code
from workbench.commands.terminal.options import add_checkpoint, add_run, named_run, say
from workbench.training.exporting import executes_code, export_run

EXAMPLES = "workbench export RUN exported --checkpoint best"


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder to write into")
    add_checkpoint(parser)
    parser.add_argument(
        "--adapter", action="store_true", help="write a LoRA run's adapter, not a merged model"
    )


def execute(arguments: Namespace) -> int:
    run = named_run(arguments)
    if executes_code(run):
        mention_code(run)
    with redirect_stdout(sys.stderr):
        step = export_run(run, arguments.folder, arguments.checkpoint, arguments.adapter, trusted=True)
    say(f"Wrote the checkpoint at step {step:,} to {arguments.folder}.")
    return 0
