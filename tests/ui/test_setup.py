import subprocess
import sys
from pathlib import Path

import pytest
import tomlkit
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.support import troubled_environments
from tests.support.driving import choose, field, open_preset, press, type_into, until, wait, words
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.registry import KINDS, algorithms_for
from workbench.experiment.settings import describe
from workbench.runs.run import RECORD_FILE
from workbench.ui.setup.form import Form, Part


def part(window, key):
    return next(each for each in window.findChildren(Part) if each.key == key and each.isVisible())


def test_no_page_imports_torch_and_each_empty_one_says_what_to_do():
    script = """
import sys
from workbench.ui.application import create_window
from workbench.ui.window import PAGES
from tests.support.driving import open_preset, words
window = create_window(None)
open_preset(window, "starter-dpo")
for name in PAGES:
    window.turn_to(name)
    print(words(window))
window.close()
assert not {"torch", "transformers", "gymnasium"} & set(sys.modules)
"""
    shown = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script], stdout=subprocess.PIPE, check=True
    ).stdout.decode()
    assert "Start an experiment" in shown
    assert "No runs yet" in shown


def test_a_bad_value_is_explained_beside_its_field_and_can_be_reset(window):
    open_preset(window, "cartpole-ppo", {"algorithm.gamma": "1.5"})
    gamma = part(window, "algorithm.gamma")
    assert "at most 1" in gamma.error.text()
    assert not window.setup.editor.start.isEnabled()
    press(gamma, "Reset")
    assert not gamma.error.isVisible() and not gamma.reset.isVisible()
    assert window.setup.editor.start.isEnabled()


def test_a_tiny_rate_and_the_seeds_are_saved_and_opened_again(window, tmp_path, monkeypatch):
    for dialog in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(tmp_path / "mine.toml"), ""))
    open_preset(window, "cartpole-ppo", {"algorithm.learning_rate": "1e-6", "seeds": "0-4"})
    press(window.setup, "Save…")
    saved = read_experiment(tmp_path / "mine.toml")
    assert (saved.experiment.algorithm.learning_rate, saved.seeds) == (1e-6, (0, 1, 2, 3, 4))
    open_preset(window, "frozenlake-q-learning")
    press(window.setup, "Open…")
    wait(0)
    assert (field(window, "algorithm.learning_rate").text(), field(window, "seeds").text()) == ("1e-6", "0-4")


def test_saving_does_not_write_over_a_run_s_own_experiment(window, tmp_path, monkeypatch):
    (folder := tmp_path / "earlier").mkdir()
    (folder / RECORD_FILE).write_text("{}")
    (stored := folder / "experiment.toml").write_text("seed = 7")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(stored), ""))
    open_preset(window, "cartpole-ppo")
    press(window.setup, "Save…")
    assert "not written over" in words(window) and stored.read_text() == "seed = 7"


def test_a_file_with_a_misspelt_key_is_refused_in_place(window, tmp_path):
    (path := tmp_path / "mine.toml").write_text("[algorithm]\ngama = 0.9")
    window.setup.open_file(path)
    assert "Did you mean 'gamma'?" in words(window)


def test_an_environment_is_previewed_and_rules_out_the_algorithms_that_do_not_fit(window):
    open_preset(window, "cartpole-ppo", {"task.env": "Pendulm-v1"})
    until(lambda: "Pendulum-v1" in part(window, "task.env").error.text())
    type_into(field(window, "task.env"), "Pendulum-v1")
    panels = window.setup.editor.panels
    until(lambda: panels.preview.unfit)
    assert panels.preview.picture.image is not None
    dqn, trpo = (panels.algorithm.chips[name] for name in ("dqn", "trpo"))
    assert (dqn.isEnabled(), trpo.isEnabled()) == (False, True)
    assert "continuous" in dqn.toolTip()


def test_opening_a_file_runs_none_of_the_code_that_it_names(window, tmp_path):
    marker = tmp_path / "ran"
    (tmp_path / "theirs.py").write_text(f"open({str(marker)!r}, 'w').close()")
    (path := tmp_path / "theirs.toml").write_text(tomlkit.dumps({"task": {"env": "theirs:Maze"}}))
    window.setup.open_file(path)
    # Once the list of environments is in, the service would have answered a request for a preview too.
    until(lambda: field(window, "task.env").count())
    for _ in range(2):
        press(window.setup, "Compare several tasks")
        press(window.setup, window.setup.draft.value("task.env"))
    wait(0.5)
    assert not marker.exists()
    press(window.setup, "Load this environment")
    until(marker.exists)


@pytest.mark.parametrize("kind", KINDS)
def test_every_algorithm_has_a_whole_form_that_fits_the_window(window, kind):
    press(window.setup, "New experiment")
    press(window.setup, KINDS[kind].title)
    wait(0)
    panels = window.setup.editor.panels
    for algorithm in algorithms_for(kind).values():
        panels.algorithm.chips[algorithm.name].setEnabled(True)  # Whether it fits the task or not.
        press(panels.algorithm, algorithm.title)
        wait(0)
        for form in panels.findChildren(Form):
            if form.fold.isVisible():
                form.fold.click()
        assert f"How {algorithm.title} works" in words(window)
        own = {f"algorithm.{name}": each for name, each in describe(algorithm.settings).items()}
        applying = {key for key, each in own.items() if panels.draft.applies(key, each)}
        shown = {each.key for each in panels.findChildren(Part) if each.isVisible()}
        assert applying - shown == {"algorithm.name"}
        assert window.minimumSizeHint().width() <= 1024


def test_stages_and_reward_parts_are_added_by_clicking(window):
    open_preset(window, "starter-ppo")
    before = len(window.setup.draft.value("task.reward"))
    press(part(window, "task.reward"), "Add")
    wait(0)
    choose(field(window, f"task.reward.{before}.kind"), "length")
    type_into(field(window, f"task.reward.{before}.target_length"), "42")
    field(window, "stages.sft").click()
    experiment = window.setup.draft.resolve().experiment
    assert (experiment.task.reward[-1].kind, experiment.task.reward[-1].target_length) == ("length", 42)
    assert experiment.stages.sft is not None


def test_an_agent_with_a_verifier_a_tool_and_a_judge_is_put_together_by_clicking(window):
    open_preset(window, "starter-r3")
    choose(field(window, "task.reward.0.kind"), "agent")
    press(part(window, "algorithm.tools"), "Add")
    field(window, "task.judge").click()
    wait(0)
    experiment = window.setup.draft.resolve().experiment
    assert (experiment.task.reward[0].kind, experiment.algorithm.tools[0].kind) == ("agent", "calculator")
    assert experiment.task.judge is not None
    press(part(window, "algorithm.tools"), "Remove")
    assert window.setup.draft.value("algorithm.tools") == []


def test_tab_goes_through_the_panels_in_order_and_the_help_follows(window):
    open_preset(window, "cartpole-ppo")
    field(window, "task.env").setFocus()
    until(QApplication.focusWidget)
    visited = []
    while "training.steps" not in visited and len(visited) < 50:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget().objectName())
    wanted = ["algorithm.name:ppo", "algorithm.learning_rate", "training.steps"]
    assert [name for name in visited if name in wanted] == wanted
    assert "In a file: training.steps" in words(window)
    for _ in range(20):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
    assert window.setup.editor.start in visited


def test_a_name_still_being_typed_stays_with_its_own_kind_of_task(window):
    open_preset(window, "cartpole-ppo")
    (box := field(window, "task.env")).setFocus()
    box.lineEdit().setText("Acrobot-v1")
    press(window.setup, "Language model")
    assert window.setup.editor.start.isEnabled()
    press(window.setup, "Environment")
    assert window.setup.draft.value("task.env") == "Acrobot-v1"


def test_edits_survive_opening_another_preset(window):
    open_preset(window, "cartpole-ppo", {"algorithm.gamma": "0.5"})
    open_preset(window, "cartpole-dqn")
    press(window.setup, "Back to my edits")
    assert (window.setup.draft.algorithm.name, window.setup.draft.value("algorithm.gamma")) == ("ppo", 0.5)


def test_an_edited_environment_is_loaded_anew(window, tmp_path):
    source = Path(troubled_environments.__file__).read_text()
    (path := tmp_path / "mine.py").write_text(source.replace("(1,", "(3,"))
    open_preset(window, "cartpole-ppo", {"task.env": f"{path}:Corridor"})
    until(lambda: "Observation\n3 numbers" in words(window))
    path.write_text(source.replace("(1,", "(77,"))
    press(window.setup, "Load it again")
    until(lambda: "Observation\n77 numbers" in words(window))


def test_a_refusal_from_the_training_process_appears_beside_its_field(window, store, tmp_path):
    (path := tmp_path / "mine.toml").write_text('[training]\ndevice = "cuda:99"')
    window.setup.open_file(path)
    press(window.setup, "Start")
    until(lambda: "no cuda:99 device" in part(window, "training.device").error.text())
    assert store.runs() == []
    assert window.setup.editor.start.isEnabled()


@pytest.mark.slow
def test_a_broken_dataset_row_is_named_beside_the_dataset(window, tmp_path):
    rows = [f'{{"prompt": "q{n}", "chosen": "yes", "rejected": "no"}}' for n in range(20)]
    (path := tmp_path / "pairs.jsonl").write_text("\n".join([*rows, '{"prompt": "q", "chosen": "yes"}']))
    open_preset(window, "starter-dpo", {"task.dataset": str(path)})
    until(lambda: "Chosen\nyes" in words(window))
    press(window.setup, "Start")
    message = until(part(window, "task.dataset").error.text)
    assert all(word in message for word in ("pairs.jsonl", "row 21", "rejected"))
