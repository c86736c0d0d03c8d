"""What `.ci/package` runs with the installed package: open the window, and train a preset from it."""

import sys
from pathlib import Path

from driving import open_preset, start, until

import workbench
from workbench import api
from workbench.system.translation import tr
from workbench.ui.application import create_window
from workbench.ui.locales import speak
from workbench.ui.window import PAGES

assert Path(workbench.__file__).is_relative_to(sys.prefix), workbench.__file__

window = create_window(None)
assert not window.windowIcon().pixmap(32, 32).isNull()
open_preset(window, "cartpole-ppo")
start(window)
until(lambda: not window.runs_model.active_groups(), 600)
for page in PAGES:
    window.turn_to(page)
window.close()

(result,) = api.list_runs()
assert (result.status, result.summary["eval/return"] > 200) == ("finished", True), result

speak("zh_CN")
assert tr("Start") != "Start"
