"""Train a few presets from the real window, and save the pictures and the animation in `docs/images`.

    xvfb-run -s "-screen 0 1400x900x24" .venv/bin/python -m docs.make_screenshots [SCENE...]

Each scene starts with no runs. Run it on an idle machine, since the pictures show times and speeds.
"""

import argparse
import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from docs.animation import Film
from tests.support.driving import field, open_preset, press, start, type_into, until, wait
from workbench.ui.application import create_window
from workbench.ui.widgets.theme import theme
from workbench.ui.window import Window

IMAGES = Path(__file__).with_name("images")
_LONG = 1800


def save(window: Window, name: str) -> None:
    wait(0.5)
    window.grab().save(str(IMAGES / f"{name}.png"))


def has_ended(window: Window) -> bool:
    return not window.runs_model.active_groups() and len(window.monitor.progress.headline.text()) > 1


def train(window: Window, preset: str, settings: dict[str, str] | None = None) -> None:
    open_preset(window, preset, settings)
    start(window)
    until(lambda: has_ended(window) and window.monitor.grid.is_drawn, _LONG)


def agent_plays(window: Window) -> bool:
    screens = window.monitor.inspector.player.screens
    return bool(screens and screens[0].frame and screens[0].frame.step > 10)


def first_run(window: Window) -> None:
    """gallery.png, first-run.gif and finished.png."""
    (card := window.setup.gallery.cards["cartpole-ppo"]).choose("cartpole-ppo")
    wait(1)
    save(window, "gallery")
    film = Film(window)
    film.point_and_click(next(each for each in card.findChildren(QPushButton) if each.text() == "Start"))
    press(card, "Start")
    until(lambda: window.current_page() is not window.setup and window.monitor.grid.plots)
    until(lambda: all(plot.outlines for plot in window.monitor.grid.plots), _LONG)
    film.follow(lambda: has_ended(window), most_frames=30)
    until(lambda: agent_plays(window) and window.monitor.grid.is_drawn)
    for _ in range(24):
        film.shoot(0.15)
        wait(0.15)
    film.save(IMAGES / "first-run.gif")
    save(window, "finished")


def setup(window: Window) -> None:
    """setup.png and benchmark.png."""
    open_preset(window, "cartpole-ppo")
    editor = window.setup.editor
    until(lambda: editor.panels.preview.picture.image and "about" in editor.plan.headline.text())
    save(window, "setup")
    for name in ("Compare several tasks", "LunarLander-v3", "Compare several algorithms", "DQN", "5 seeds"):
        press(window.setup, name)
        wait(0.3)
    until(lambda: "about" in editor.plan.headline.text())
    save(window, "benchmark")


def results(window: Window) -> None:
    open_preset(window, "cartpole-ppo")
    for name in (
        "Compare several tasks",
        "Acrobot-v1",
        "Compare several algorithms",
        "A2C",
        "REINFORCE",
        "5 seeds",
    ):
        press(window.setup, name)
    type_into(field(window.setup, "training.steps"), "81,920")
    press(window.setup, "Start 30 runs")
    until(lambda: window.current_page() is not window.setup)
    page = window.compare
    until(page.benchmark.isHidden, _LONG)
    wait(3)
    until(lambda: not page.view.is_judging)
    save(window, "results")


def compare(window: Window) -> None:
    train(window, "cartpole-ppo", {"seeds": "0-4"})
    train(window, "cartpole-ppo", {"seeds": "0-4", "algorithm.learning_rate": "1e-4"})
    window.turn_to("compare")
    page = window.compare
    page.show_runs(list(window.runs_model.entries))
    until(lambda: page.view.grid.plots and len(page.view.grid.plots[0].traces) == 2)
    until(lambda: not page.view.is_judging and page.view.grid.is_drawn)
    save(window, "compare")


def diagnosis(window: Window) -> None:
    train(window, "cartpole-ppo", {"algorithm.learning_rate": "0.1"})
    until(lambda: window.monitor.faults.isVisible() and window.monitor.inspector.player.screens[0].frame)
    save(window, "diagnosis")


def language(window: Window) -> None:
    theme().choose("dark")
    train(window, "starter-dpo")
    save(window, "language")


def learn(window: Window) -> None:
    window.turn_to("learn")
    for _ in range(8):
        press(window.learn, "Finish the episode")
        wait(0.3)
    save(window, "learn")


SCENES = {scene.__name__: scene for scene in (first_run, setup, results, compare, diagnosis, language, learn)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(SCENES)} (default: all)")
    for scene in [SCENES[name] for name in parser.parse_args().scenes or SCENES]:
        with tempfile.TemporaryDirectory() as home:
            os.environ["WORKBENCH_HOME"] = home
            window = create_window(None)
            theme().choose("light")
            try:
                scene(window)
            finally:
                window.runs_model.stop(window.runs_model.active_groups())
                until(lambda window=window: not window.runs_model.active_groups())
                window.close()


if __name__ == "__main__":
    main()
