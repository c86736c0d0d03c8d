"""Train a few presets from the real window and save the pictures in `docs/images`.

xvfb-run -s "-screen 0 1400x900x24" .venv/bin/python -m docs.make_screenshots
"""

import os
import tempfile
from pathlib import Path

from tests.support.driving import open_preset, press, start, tick, until, wait
from workbench.ui.application import create_window
from workbench.ui.widgets.theme import theme
from workbench.ui.window import Window

IMAGES = Path(__file__).with_name("images")


def save(window: Window, name: str) -> None:
    wait(0.5)
    window.grab().save(str(IMAGES / f"{name}.png"))


def finish(window: Window) -> None:
    until(lambda: not window.runs_model.active_groups(), 1800)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    window = create_window(None)
    theme().choose("light")

    open_preset(window, "cartpole-ppo", {"seeds": "0-4"})
    until(lambda: window.setup.editor.panels.preview.picture.image)
    save(window, "setup")
    start(window)
    finish(window)
    open_preset(window, "cartpole-ppo", {"seeds": "0-4", "algorithm.learning_rate": "1e-4"})
    start(window)
    finish(window)

    window.turn_to("compare")
    for row in window.compare.list.rows.values():
        tick(window.compare.list, row)
    window.compare.list.setCurrentItem(window.compare.list.topLevelItem(0))
    until(lambda: window.compare.view.grid.plots and len(window.compare.view.grid.plots[0].traces) == 2)
    until(lambda: not window.compare.view.is_judging)
    save(window, "compare")

    open_preset(window, "cartpole-ppo", {"seeds": "0", "algorithm.learning_rate": "0.1"})
    start(window)
    finish(window)
    until(window.monitor.faults.isVisible)
    save(window, "diagnosis")

    open_preset(window, "lunarlander-ppo")
    start(window)
    player = window.monitor.inspector.player
    until(lambda: window.monitor.group.done > 0.85, 1800)
    press(player, "New episode")
    until(lambda: (frame := player.screens[0].frame) and 90 <= frame.step < 110)
    save(window, "monitor")
    finish(window)

    theme().choose("dark")
    open_preset(window, "starter-dpo")
    start(window)
    finish(window)
    save(window, "language")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        main()
