"""Test RL Workbench on a GPU server that has its own PyTorch, but no network and no Qt.

    python -m tools.borrowed_gpu pack     here: fetch the wheels that such a server lacks
    python -m tools.borrowed_gpu run      there: the doctor, benchmarks, GPU tests and presets, and a report

Both use the standard library alone.
"""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from tools.borrowed_gpu.running import run
from tools.borrowed_gpu.wheels import CARRIED, pack


def main() -> int:
    parser = ArgumentParser(
        "python -m tools.borrowed_gpu", None, __doc__, None, [], RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--folder", type=Path, default=CARRIED, help="for the wheels (default: .borrowed-gpu)"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    packing, running = commands.add_parser("pack"), commands.add_parser("run")
    packing.add_argument("--python", default="3.12", help="the server's version (default: 3.12)")
    packing.add_argument("--also", nargs="+", default=[], metavar="NAME", help="more packages that it lacks")
    running.add_argument("--report", type=Path, help="default: report.md, beside the wheels")
    running.add_argument("--minutes", type=float, default=9, help="what is unfinished by then is stopped")
    running.add_argument("--presets", nargs="+", default=[], metavar="NAME", help="default: all")
    running.add_argument("--small", action="store_true", help="benchmark a tiny model, as a CPU needs")
    options = parser.parse_args()
    folder = options.folder.resolve()
    if options.command == "pack":
        return pack(folder, options.python, options.also)
    report = options.report or folder / "report.md"
    return run(folder, report, 60 * options.minutes, options.presets, options.small)


if __name__ == "__main__":
    sys.exit(main())
