"""How long the Evaluate page stalls the event loop while it opens and searches 10,000 rows of two models."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.driving import choose, until, wait
from tests.support.made_up_evaluations import save_evaluation
from workbench.runs.store import RunStore
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.evaluate.page import EvaluatePage
from workbench.ui.widgets.theme import theme


def main():
    _application = QApplication([])
    theme()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORKBENCH_HOME"] = folder
        scores = np.random.default_rng(0).integers(2, size=(2, 10_000)).tolist()
        save_evaluation(scores, time.time(), padding="some words " * 90)
        runs_model = RunsModel(RunStore(Path(folder) / "runs"))
        page = EvaluatePage(runs_model)
        page.resize(1200, 690)
        page.show()
        panel, rows = page.models, page.models.results.rows
        until(lambda: panel.saved.count() == 2)
        wait(0.2)
        # The process's own time, so that other work on the machine does not count as a stall.
        ticks, timer = [time.process_time()], QTimer(interval=5)
        timer.timeout.connect(lambda: ticks.append(time.process_time()))
        timer.start()
        choose(panel.saved, panel.saved.itemText(1))
        until(lambda: rows.table.items)
        print(f"opened in {ticks[-1] - ticks[0]:.1f} s of CPU time")
        QTest.keyClicks(rows.search, "question77")
        until(lambda: len(rows.table.items) < 200)
        runs_model.shut_down()
    gaps = 1000 * np.diff(ticks)
    print(f"5 ms ticks: 99th percentile {np.percentile(gaps, 99):.0f} ms, longest {gaps.max():.0f} ms")


if __name__ == "__main__":
    main()
