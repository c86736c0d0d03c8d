"""How long the Data page takes to check 100,000 pairs, and how long it stalls the event loop meanwhile."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.benchmarks.data_check import write
from workbench.runs.store import RunStore
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.page import DataPage
from workbench.ui.widgets.theme import theme


def main():
    application = QApplication([])
    theme()
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder) / "pairs.jsonl", 100_000)
        runs_model = RunsModel(RunStore(Path(folder) / "runs"))
        page = DataPage(runs_model)
        page.resize(1200, 690)
        page.show()
        application.processEvents()
        ticks, timer = [time.perf_counter()], QTimer(interval=5)

        def tick():
            ticks.append(time.perf_counter())
            if page.use.isEnabled():
                application.quit()

        timer.timeout.connect(tick)
        timer.start()
        page.open(str(Path(folder) / "pairs.jsonl"))
        application.exec()
        runs_model.shut_down()
    gaps = 1000 * np.diff(ticks)
    print(f"{page.findings.checks.rows.value.text()} rows in {ticks[-1] - ticks[0]:.1f} s")
    print(f"5 ms ticks: 99th percentile {np.percentile(gaps, 99):.0f} ms, longest {gaps.max():.0f} ms")


if __name__ == "__main__":
    main()
