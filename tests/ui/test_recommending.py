"""Recommended settings and "Will it learn?" in Set up."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.driving import field, open_preset, press, type_into, until, wait, words
from tests.support.tiny_models import PAIRS
from workbench.evaluation.readiness.report import Report
from workbench.experiment.search.files import read_stored_sweep
from workbench.jobs.sweeps.folder import list_sweeps


def test_a_new_experiment_is_filled_in_and_says_from_where(window):
    press(window.setup, "New experiment")
    type_into(field(window, "task.env"), "LunarLander-v3")
    press(window.setup, "DQN")
    wait(0)
    assert "Zoo's settings for LunarLander-v3" in words(window)
    assert field(window, "algorithm.learning_rate").text() == "0.00063"


def test_a_preset_is_offered_the_settings_for_the_users_environment(window, tmp_path):
    (path := tmp_path / "wide.py").write_text(
        "import gymnasium as gym\n"
        "def make():\n"
        "    stacked = gym.wrappers.FrameStackObservation(gym.make('CartPole-v1'), 8)\n"
        "    return gym.wrappers.FlattenObservation(stacked)"
    )
    open_preset(window, "cartpole-ppo", {"algorithm.gamma": "0.5", "task.env": f"{path}:make"})
    until(lambda: "Large spaces" in words(window))
    assert field(window, "training.steps").text() == "99,840"
    press(window.setup, "Use them")
    assert [field(window, key).text() for key in ("training.steps", "algorithm.gamma")] == [
        "1,000,000",
        "0.5",
    ]


def test_a_sweep_over_environments_is_stored_with_their_spaces(window, store, monkeypatch):
    monkeypatch.setattr("workbench.jobs.queue.queue.Queue.add_sweep", lambda *_: None)
    open_preset(window, "cartpole-ppo")
    press(window.setup, "Compare several tasks")
    wait(0)
    type_into(field(window, "task.env:values"), "CartPole-v1, Taxi-v4")
    press(window.setup, "Start 2 runs")
    (folder,) = until(lambda: list_sweeps(store))
    facts = read_stored_sweep(folder.experiment_file).starts.facts
    assert facts.environments["Taxi-v4"].observation == "states"


def test_a_system_prompt_may_have_several_lines_and_tab_leaves_it(window):
    open_preset(window, "starter-dpo")
    (box := field(window, "task.system_prompt")).setFocus()
    QTest.keyClicks(box, "Be brief. ")
    QTest.keyClick(box, Qt.Key.Key_Return)
    QTest.keyClicks(box, "Be kind.")
    QTest.keyClick(box, Qt.Key.Key_Tab)
    assert window.setup.draft.value("task.system_prompt") == "Be brief. \nBe kind." and not box.hasFocus()


def test_the_check_can_be_cancelled(window):
    open_preset(window, "starter-grpo")
    press(window.setup, "Will it learn?")
    press(dialog := window.setup.editor.readiness, "Cancel")
    assert not dialog.isVisible() and dialog._service._process is None


@pytest.mark.slow
def test_a_finding_is_cured_by_one_click(window, tiny_gpt2, write_rows):
    rows = [pair | {"chosen": 9 * pair["chosen"], "rejected": 9 * pair["rejected"]} for pair in PAIRS]
    settings = {"task.model": str(tiny_gpt2), "task.dataset": write_rows(rows), "algorithm.max_length": "16"}
    open_preset(window, "starter-dpo", settings)
    press(window.setup, "Will it learn?")
    dialog = window.setup.editor.readiness
    until(lambda: "Rows are cut short" in words(dialog), 300)
    press(dialog, "Fix it")
    assert window.setup.draft.value("algorithm.max_length") > 16
    press(dialog, "Check again")
    until(lambda: Report().verdict() in words(dialog), 300)
