"""The `workbench` command: opens the window, or runs one subcommand without Qt."""

# Only what Python has loaded already, or nearly, so that Ctrl-C is handled from the first moment.
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence

from workbench import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

# Each is a module of `workbench.commands` with `configure(parser)`, `execute(arguments)` and a docstring.
COMMANDS = (
    *(
        "presets",
        "new",
        "check",
        "estimate",
        "run",
        "lesson",
        "pause",
        "stop",
        "resume",
        "fork",
        "sweep",
        "queue",
        "list",
        "metrics",
    ),
    *(
        "evaluate",
        "diagnose",
        "compare",
        "import",
        "export",
        "record",
        "play",
        "data",
        "score",
        "sandbox",
        "doctor",
        "hosts",
        "shortcut",
    ),
)

_EPILOG = """\
With no command, the window opens. To train without it:
  workbench presets
  workbench run cartpole-ppo --seeds 0-4

Exit status: 0 for success, 1 for a failed run, 2 for refused input, 130 after Ctrl-C."""


def build_parser(names: Sequence[str] = COMMANDS) -> "ArgumentParser":
    import textwrap
    from argparse import ArgumentParser, RawDescriptionHelpFormatter
    from importlib import import_module
    from pathlib import Path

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
    for name in names:
        # A name that Python uses itself has an underscore after it.
        module_name = f"workbench.commands.{name}{'_' * (name in ('import', 'list'))}"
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


def _open_window(arguments: "Namespace") -> int:
    from workbench.ui.application import open_window

    return open_window(arguments.runs_dir)


def _quit_while_loading(*_: object) -> None:
    os.write(2, b"Interrupted. Nothing was started.\n")
    os._exit(130)


def _load(words: Sequence[str]) -> "ArgumentParser":
    """A library that is being imported may turn KeyboardInterrupt into another error, so none is raised."""
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, _quit_while_loading) for number in numbers}
    try:
        from workbench.system.processes import LIBRARY_ENVIRONMENT

        os.environ.update(LIBRARY_ENVIRONMENT)
        # One command needs only its own module, and the window needs none.
        return build_parser(COMMANDS if words and words[0] not in COMMANDS else words[:1])
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    parser = _load(words)
    from workbench.system.errors import InputError

    if isinstance(sys.stdout, io.TextIOWrapper):
        # What is piped on is UTF-8 everywhere, whatever code page or locale the machine has.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        arguments = parser.parse_args(words)
        status: int = arguments.execute(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted; keep Python from complaining at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
