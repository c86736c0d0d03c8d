"""Add RL Workbench to the desktop's menu of applications, on Linux."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.commands.terminal.options import say
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, writing
from workbench.system.locations import APPLICATION, RESOURCES

EXAMPLES = """\
workbench shortcut
workbench shortcut --remove"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it out of the menu again")


def execute(arguments: Namespace) -> int:
    if sys.platform in ("win32", "darwin"):
        program = Path(sys.executable).with_name(APPLICATION)
        raise InputError(f"Desktop entries are for Linux. Here, make a shortcut or an alias to {program}.")
    shared = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    entry = shared / "applications" / f"{APPLICATION}.desktop"
    icon = shared / "icons/hicolor/scalable/apps" / f"{APPLICATION}.svg"
    template = (RESOURCES / entry.name).read_text(encoding="utf-8")
    files = {
        entry: template.replace("Exec=workbench", f"Exec={_quoted(sys.executable)} -P -m workbench").encode(),
        icon: (RESOURCES / "icons/workbench.svg").read_bytes(),
    }
    with writing(shared):
        for path, content in files.items():
            if arguments.remove:
                path.unlink(missing_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(path, content)
    say(f"{'Removed' if arguments.remove else 'Wrote'} {entry}")
    return 0


def _quoted(argument: str) -> str:
    """A desktop entry escapes twice: once as an argument, and once as a string."""
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'
    return quoted.replace("\\", "\\\\").replace("\n", "\\n")
