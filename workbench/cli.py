"""The `workbench` command: opens the window, or runs one subcommand without Qt."""

import io
import os
import sys
import textwrap
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
from pathlib import Path

from workbench import __version__
from workbench.system.errors import InputError
from workbench.system.processes import LIBRARY_ENVIRONMENT

# Each is a module of `workbench.commands` with `configure(parser)`, `execute(arguments)` and a docstring.
COMMANDS = (
    *("presets", "run", "lesson", "resume", "fork", "sweep", "queue", "metrics", "evaluate", "diagnose"),
    *("compare", "import", "export", "record", "data", "score", "sandbox", "shortcut"),
)

_EPILOG = """\
With no command, the window opens. To train without it:
  workbench presets
  workbench run cartpole-ppo --seeds 0-4

Exit status: 0 for success, 1 for a failed run, 2 for refused input, 130 after Ctrl-C."""


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="workbench",
        description="Set up, watch and compare reinforcement-learning experiments.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"RL Workbench {__version__}")
    parser.add_argument("--runs-dir", type=Path, metavar="DIR", help="the folder of runs to use")
    parser.set_defaults(execute=_open_window)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        # A name that Python keeps for itself, such as `import`, has an underscore after it.
        module_name = f"workbench.commands.{name}{'_' * iskeyword(name)}"
        module = import_module(module_name)
        examples = getattr(module, "EXAMPLES", "")
        command = commands.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            epilog=f"examples:\n{textwrap.indent(examples, '  ')}" if examples else None,
            formatter_class=RawDescriptionHelpFormatter,
        )
        command.set_defaults(execute=module.execute)
        module.configure(command)
    return parser


def _open_window(arguments: Namespace) -> int:
    from workbench.ui.application import open_window

    return open_window(arguments.runs_dir)


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.update(LIBRARY_ENVIRONMENT)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What is piped on is UTF-8 everywhere, whatever code page or locale the machine has.
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = build_parser().parse_args(argv)
    try:
        status: int = arguments.execute(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted; keep Python from complaining at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
