"""Score a run's checkpoint on fresh episodes or held-out rows."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from workbench.commands.terminal.consent import add_trust, prepare_to_execute
from workbench.commands.terminal.options import (
    add_checkpoint,
    add_json,
    add_run,
    finite,
    named_run,
    positive,
    print_json,
    say,
)
from workbench.training.protocol import load_family

EXAMPLES = "workbench evaluate RUN --episodes 1000 --checkpoint best --json"


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument(
        "--episodes", type=positive, metavar="N", help="episodes to play, or the most held-out rows to score"
    )
    add_checkpoint(parser)
    add_trust(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    run = named_run(arguments)
    prepare_to_execute(run, arguments.trust_code)
    checkpoint = run.checkpoints().find(arguments.checkpoint)
    say(f"Evaluating the checkpoint at step {checkpoint.step:,}.")
    # Libraries and users' environments print, and stdout is for the result alone.
    with redirect_stdout(sys.stderr):
        metrics = load_family(run.record().kind).evaluate(run, checkpoint, arguments.episodes)
    if arguments.json:
        print_json(finite(metrics))
    else:
        print("\n".join(f"{name}  {value:.6g}" for name, value in metrics.items()))
    return 0
