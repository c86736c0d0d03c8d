"""How soon the window is usable, how it responds during training, and what watching costs.

    python -m tests.benchmarks.window_speed [--repeats 3] [--only WORD]

It needs a display; `xvfb-run` will do. The peer is the same experiment trained with no window open.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from tests.support.driving import open_preset, start, until, wait
from workbench.ui.application import create_window

CASES = (
    ("cartpole-ppo", "0", 100_000),
    ("cartpole-ppo", "0-9", 25_000),
    ("starter-dpo", "0", 120),
)
TICK = 0.005
LAUNCH = """
import sys
import workbench.cli
workbench.cli._load([])
from workbench.ui.application import create_window
window = create_window(None)
from PySide6.QtTest import QTest
QTest.qWaitForWindowExposed(window)
window.repaint()
print("torch" in sys.modules, flush=True)
window.close()
"""


def launch_seconds():
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", LAUNCH], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "False\n", "the window imported torch"
        return time.perf_counter() - began


def unwatched_seconds(preset, seeds, steps):
    command = ["run", preset, "--seeds", seeds, "--set", f"training.steps={steps}", "--json"]
    result = subprocess.run([sys.executable, "-m", "workbench", *command], capture_output=True, check=True)
    return json.loads(result.stdout)[0]["seconds"]


class Probe(QObject):
    """Notes how late a quick timer fires, and how far the entropy curve reaches each time it is painted."""

    def __init__(self, plot, run):
        super().__init__()
        self.plot, self.run = plot, run
        self.ticks, self.paints, self.clock_offsets = [], [], []
        self.timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start(round(1000 * TICK))
        plot.canvas.viewport().installEventFilter(self)

    def tick(self):
        self.ticks.append(time.perf_counter())
        if len(self.ticks) % 40 == 0 and self.run.metrics_file.stat().st_size:
            # The file's time less its last line's places the log's clock on the wall clock.
            with self.run.metrics_file.open("rb") as file:
                file.seek(max(0, file.seek(0, 2) - 2000))
                last = json.loads(file.read().splitlines()[-1])
                self.clock_offsets.append(os.fstat(file.fileno()).st_mtime - last["seconds"])

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.plot.outlines:
            self.paints.append((time.time(), self.plot.outlines[0].x[-1]))
        return False

    def stalls(self):
        return np.diff(self.ticks) - TICK

    def delays(self):
        curve = self.run.curves()["entropy"]
        painted_at, reached = np.array(self.paints).T
        first = np.searchsorted(np.maximum.accumulate(reached), curve.steps)
        return painted_at[first] - (min(self.clock_offsets) + curve.seconds)


def begin(window, preset, seeds, steps):
    open_preset(window, preset, {"seeds": seeds, "training.steps": str(steps)})
    start(window)
    until(lambda: window.monitor.grid.is_drawn)


def watched_seconds(window, *case):
    begin(window, *case)
    while window.monitor.group.is_active:
        wait(1)
    window.turn_to("setup")
    return window.monitor.entry.record.seconds


def responsiveness(window, *case):
    """A run of its own, because the probe's quick timer slows training too."""
    begin(window, *case)
    probe = Probe(window.monitor.grid.plots[2], window.monitor.entry.run)
    until(lambda: not window.monitor.group.is_active, 1800)
    probe.timer.stop()
    wait(0.5)
    probe.plot.canvas.viewport().removeEventFilter(probe)
    window.turn_to("setup")
    return 1000 * probe.stalls(), probe.delays()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="only the presets whose name holds this")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        print(f"Usable {median(launch_seconds() for _ in range(5)):.2f} s after launch, without torch.\n")
        window = create_window(None)
        print("| preset | seeds | stall, p99 | longest stall | point on screen, p99 | speed when watched |")
        print("|---|---|---|---|---|---|")
        for case in CASES:
            if arguments.only not in case[0]:
                continue
            stalls, delays = responsiveness(window, *case)
            speeds = [
                unwatched_seconds(*case) / watched_seconds(window, *case) for _ in range(arguments.repeats)
            ]
            print(
                f"| `{case[0]}` | {case[1]} | {np.percentile(stalls, 99):.0f} ms | {stalls.max():.0f} ms "
                f"| {np.percentile(delays, 99):.2f} s "
                f"| {median(speeds):.2f} ({min(speeds):.2f} to {max(speeds):.2f}) |",
                flush=True,
            )
        window.close()


if __name__ == "__main__":
    main()
