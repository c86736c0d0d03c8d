"""Many runs and long runs: listing, opening, panning and live updates. Name the parts to run only those."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial, reduce
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.driving import choose, press, type_into, until, wait
from tests.support.made_up_runs import make_runs
from workbench.runs.following import Follower
from workbench.runs.metrics.log import MetricWriter
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.ui.application import create_window

METRICS = ("reward/mean", "kl/update", "entropy", "loss/total")
MILLION, SPIKE = 10**6, 60.0


def long_runs(folder, count, lines, metrics):
    """Noisy curves, with one spike at 61.8% of each run's first metric."""
    if not (store := RunStore(folder)).runs():
        for seed, run in enumerate(make_runs(store, {"training.steps": lines}, seeds=range(count))):
            values = np.random.default_rng(seed).normal(size=(len(metrics), lines)) + np.linspace(
                0, 10, lines
            )
            values[0, int(0.618 * lines)] = SPIKE
            line = (
                '{"step":%d,"seconds":%.2f,"metrics":{' + ",".join(f'"{it}":%.9g' for it in metrics) + "}}\n"
            )
            rows = zip(range(lines), (0.036 * step for step in range(lines)), *values.tolist(), strict=True)
            with run.metrics_file.open("w") as file:
                file.writelines(line % row for row in rows)
    return store


def open_compare(store):
    window = create_window(store.folder)
    window.resize(1280, 720)
    window.turn_to("compare")
    return window, window.compare


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def listing(folder):
    (model,) = make_runs(RunStore(folder / "model"))
    files = {file.name: file.read_bytes() for file in model.path.iterdir()}
    window, page = open_compare(RunStore(folder / "empty"))
    shutil.rmtree(folder / "model")
    window.close()
    for count in (1000, 10_000):
        if not (runs := folder / f"{count} runs").exists():
            for number in range(count):
                (own := runs / f"run-{number}").mkdir(parents=True)
                for name, content in files.items():
                    content = content.replace(model.id.encode(), own.name.encode())
                    (own / name).write_bytes(content.replace(b"with PPO", b"%d" % number))
        alone = timed(RunStore(runs).listing)
        began = time.perf_counter()
        window, page = open_compare(RunStore(runs))
        until(lambda page=page, count=count: len(page.list.rows) == count)
        window.repaint()
        shown = time.perf_counter() - began
        sort = timed(lambda page=page: page.list.header().setSortIndicator(0, Qt.SortOrder.AscendingOrder))
        print(
            f"{count:,} runs: read in {alone:.2f} s, in a new window in {shown:.2f} s, sorted in {sort:.2f} s"
        )
        window.close()


def ticking(folder):
    """A sweep of 1,000 runs under one name: 100 learning rates with five seeds, on each of two tasks."""
    (model,) = make_runs(RunStore(folder / "model"), {"name": "Many", "algorithm.learning_rate": 0.125})
    texts = {file.name: file.read_text() for file in model.path.iterdir() if file.is_file()}
    for number in () if (runs := folder / "sweep").exists() else range(1000):
        (own := runs / f"run-{number}").mkdir(parents=True)
        group, seed = divmod(number, 5)
        changes = {
            f'"group": "{model.id}"': f'"group": "{group}"',
            model.id: own.name,
            "0.125": f"{(1 + group // 2) / 1e4}",
            "CartPole-v1": ("CartPole-v1", "Acrobot-v1")[group % 2],
            '"seed": 0': f'"seed": {seed}',
            "100.0": f"{100 + number * 7919 % 101}.0",
        }
        for name, text in texts.items():
            (own / name).write_text(reduce(lambda it, change: it.replace(*change), changes.items(), text))
    window, page = open_compare(RunStore(runs))
    until(lambda: len(page.list.rows) == 200 and all(it.label != "Many" for it in page.list.rows.values()))
    # The event loop's own CPU time between turns, which a busy machine does not change.
    turns, timer = [], QTimer(interval=5)
    timer.timeout.connect(lambda: turns.append(time.thread_time()))
    timer.start()

    def measure(name, action, is_done=lambda: True):
        began, turns[:] = time.process_time(), [time.thread_time()]
        action()
        wait(0.05)
        until(lambda: is_done() and not page.view.is_judging and page.view.grid.is_drawn, 900)
        stalls = 1000 * np.diff(turns)
        print(
            f"{name}: {time.process_time() - began:.1f} s of CPU; "
            f"stalls of {np.quantile(stalls, 0.99):.0f} ms (99th percentile) "
            f"and {stalls.max():.0f} ms (longest)"
        )

    def is_read():
        return all(window.runs_model.contents(it.run).curves for it in window.runs_model.entries.values())

    measure("Filtering", lambda: [type_into(page.runs.search, text) for text in ("acro", " ")])
    measure("Selecting all", page.list.selectAll)
    measure("Ticking all", lambda: press(page, "Tick all"), is_read)
    for view in ("Curves", "Scores"):
        measure(view, partial(press, page, view))
    window.close()


def frame(move):
    """The movement, the tick that draws it, and the painting."""
    move()
    for _ in range(3):
        QApplication.processEvents()


def gestures(plot, step):
    """Zooming in on a step, dragging to and fro, and zooming out. Yields after each movement."""
    port, left = plot.canvas.viewport(), Qt.MouseButton.LeftButton

    def place():
        return QPointF(plot.canvas.view.mapViewToScene(QPointF(step, 0)).x(), port.height() / 2)

    def wheel(turn):
        still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
        at = place()
        QApplication.sendEvent(port, QWheelEvent(at, port.mapToGlobal(at), QPoint(), QPoint(0, turn), *still))

    for _ in range(3):
        for _ in range(10):
            yield lambda: wheel(120)
        QTest.mousePress(port, left, pos=(start := place().toPoint()))
        for shift in (10, 20, 30, 40, 50, 40, 30, 20, 10, 0):
            wait(0.012)  # pyqtgraph drops moves that come quicker.
            yield partial(QTest.mouseMove, port, start + QPoint(shift, 0))
        QTest.mouseRelease(port, left, pos=start)
    for _ in range(30):
        yield lambda: wheel(-120)


def panning(folder, metrics):
    lines = MILLION // len(metrics)
    window, page = open_compare(long_runs(folder / f"twenty by {len(metrics)}", 20, lines, metrics))
    grid, began = page.view.grid, time.perf_counter()
    until(lambda: page.list.rows)
    page.show_runs(window.runs_model.entries)
    until(lambda: grid.plots and sum(len(trace.curves) for trace in grid.plots[0].traces) == 20, 900)
    for name in METRICS[len(metrics) :]:
        page.view.controls.fill_menu()
        page.view.controls.menu.actions()[METRICS.index(name)].trigger()
    until(lambda: grid.is_drawn and not page.view.is_judging)
    press(page, "Options")
    print(f"20 runs of {len(metrics)} x {lines:,} points, drawn in {time.perf_counter() - began:.1f} s")
    for grouping in ("No grouping", "Group seeds"):
        choose(page.view.choices.group_by, grouping)
        until(lambda: grid.is_drawn and not page.view.is_judging)
        plot, frames, spans, lost = grid.plots[0], [], set(), 0
        for move in gestures(plot, int(0.618 * lines)):
            frames.append(timed(partial(frame, move)))
            spans.add(tuple(plot.outlines[0].x[[0, -1]]))
            assert all(
                each.canvas.view.viewRange()[0] == plot.canvas.view.viewRange()[0] for each in grid.plots
            )
            drawn = [each.spikes[1] if each.raw is None else each.raw for each in plot.outlines]
            lost += np.count_nonzero(np.concatenate(drawn) == SPIKE) < 20
        sharp = timed(lambda: until(lambda: grid.is_drawn))
        print(
            f"  {grouping}: {1 / np.mean(frames):.0f} frames a second, 95% within "
            f"{1000 * np.quantile(frames, 0.95):.0f} ms; {len(spans)} views in {len(frames)} frames, "
            f"{lost} without all 20 spikes; every plot redrawn {sharp:.2f} s after the last"
        )
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")
    window.close()


def opening(folder):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    from workbench.analysis.exports.events import write_run

    def cpu(work):
        began = time.process_time()
        work()
        return time.process_time() - began

    (run,) = long_runs(folder / "one", 1, MILLION, METRICS[:1]).runs()
    shutil.rmtree(folder / "cache", ignore_errors=True)
    first, again = (cpu(Run(run.path).curves) for _ in range(2))
    write_run(run.curves(), 0, events := folder / "events.out.tfevents.0")
    peer = EventAccumulator(str(events), size_guidance={"scalars": 0})
    theirs = cpu(peer.Reload)
    assert len(peer.Scalars(METRICS[0])) == len(run.curves()[METRICS[0]].steps) == MILLION
    print(
        f"A million points: TensorBoard {theirs:.1f} s; ours {first:.2f} s ({theirs / first:.0f}x), "
        f"and again {again:.2f} s ({theirs / again:.0f}x)"
    )


def live(folder):
    """Three seeds that log four metrics every 36 ms: from ten new lines each to the painted window."""
    for title, lines in (("first minute", 1500), ("tenth hour", MILLION)):
        store = long_runs(folder / title, 3, lines, METRICS)
        window, page = open_compare(store)
        until(lambda page=page: page.list.rows)
        # The worker's part is done here instead, so that it is timed too.
        window.runs_model.shut_down()
        followers = {run: Follower(run) for run in store.runs()}
        page.show_runs(window.runs_model.entries)
        chance, costs = np.random.default_rng(0), []
        for update in range(41):
            for run in followers:
                writer = MetricWriter(run.metrics_file)
                for step in range(lines + 10 * update, lines + 10 * update + 10):
                    writer.append(
                        step, 0.036 * step, dict(zip(METRICS, chance.normal(10, size=4), strict=True))
                    )
                writer.close()
            began = time.process_time()
            window.runs_model._take_contents(
                {run: it.poll() for run, it in followers.items()}, frozenset(followers)
            )
            until(lambda page=page: page.view.grid.is_drawn and not page.view.is_judging)
            costs.append(time.process_time() - began)
        print(f"A live update in the {title} ({lines:,} lines): {1000 * np.median(costs[1:]):.0f} ms of CPU")
        window.close()


PARTS = {
    "listing": listing,
    "ticking": ticking,
    "opening": opening,
    "one-plot": lambda folder: panning(folder, METRICS[:1]),
    "four-plots": lambda folder: panning(folder, METRICS),
    "live": live,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--keep", type=Path, help="a folder in which the runs stay for the next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        os.environ.update(WORKBENCH_HOME=str(folder / "home"), WORKBENCH_CACHE=str(folder / "cache"))
        if len(arguments.parts) == 1:
            PARTS[arguments.parts[0]](folder)
            return
        for part in arguments.parts:
            # A process each, for its peak memory.
            subprocess.run([sys.executable, "-m", __spec__.name, part, "--keep", folder], check=True)


if __name__ == "__main__":
    main()
