"""Record a control run's episodes as demonstrations for behaviour cloning or GAIL."""

import gzip
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from workbench.commands.terminal.consent import add_trust, prepare_to_execute
from workbench.commands.terminal.options import add_checkpoint, add_run, named_run, positive, say
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, writing

EXAMPLES = """\
workbench record RUN expert.jsonl --episodes 50 --checkpoint best
workbench run cartpole-bc --set algorithm.demonstrations=expert.jsonl"""


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help="a new JSON Lines file; .gz compresses it")
    parser.add_argument("--episodes", type=positive, default=20, metavar="N", help="how many (default: 20)")
    add_checkpoint(parser)
    add_trust(parser)


def execute(arguments: Namespace) -> int:
    from workbench.control.checkpoints import open_saved
    from workbench.control.rollouts import demonstrations

    file: Path = arguments.file
    if file.exists():
        raise InputError(f"{file} already exists. Record into a new file.")
    run = named_run(arguments)
    prepare_to_execute(run, arguments.trust_code)
    # Users' environments print.
    with redirect_stdout(sys.stderr):
        saved = open_saved(run, arguments.checkpoint)
        lines = list(demonstrations.record(saved.agent, saved.experiment.task, arguments.episodes))
    summary = demonstrations.parse(lines, saved.agent.spaces, "The recording").summary()
    content = b"".join(lines)
    with writing(file):
        replace_file(file, gzip.compress(content) if file.suffix == ".gz" else content)
    say(f"Recorded the checkpoint at step {saved.step:,} into {file}. {summary}")
    return 0
