import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QWidget

from tests.control.building import quick, world
from tests.jobs.resuming.breaking import assert_same, broken_off
from tests.support.driving import field, press, type_into, until, words
from workbench.runs.run import Run

TABLE = quick("q-learning", "FrozenLake-v1", 400, training={"eval_every": 100, "eval_episodes": 1})


def show(window, run):
    # The window may last have listed the runs while they still trained.
    until(lambda: run.id in window.runs_model.entries and not window.runs_model.active_groups())
    window.monitor.show_run(run.id)
    window.turn_to("monitor")


def open_dialog(window, button):
    until(lambda: window.monitor.group)
    press(window.monitor, button)
    (dialog,) = [each for each in window.findChildren(QDialog) if each.isVisible()]
    until(lambda: dialog.start.isEnabled() and dialog.findChild(QWidget, "training.steps").isVisible())
    return dialog


def has_ended(window, run, step):
    entry = window.runs_model.entries.get(run.id)
    return entry and (entry.record.status, entry.record.step) == ("finished", step)


def test_stopped_seeds_are_resumed_from_monitor_and_end_as_unbroken_ones(window, train):
    with broken_off(150):
        runs = train(TABLE, seeds=(0, 1), may_fail=True)
    show(window, runs[0])
    dialog = open_dialog(window, "Resume…")
    assert "reached steps 0 to 150" in words(dialog)
    press(dialog, "Resume")
    until(lambda: all(has_ended(window, run, 400) for run in runs))
    until(lambda: not any(each.isVisible() for each in window.findChildren(QDialog)))
    for run, unbroken in zip(runs, train(TABLE, seeds=(0, 1)), strict=True):
        assert_same(run, unbroken)


def test_a_fork_is_set_up_by_clicking_and_shown_when_it_starts(window, train):
    (parent,) = train(TABLE)
    show(window, parent)
    dialog = open_dialog(window, "Fork…")
    assert field(dialog, "training.steps").text() == "800"
    assert not [each for each in dialog.findChildren(QWidget, "algorithm.bins") if each.isVisible()]
    QTest.keyClick(dialog.checkpoint, Qt.Key.Key_Down)
    assert dialog.checkpoint.currentText().startswith("Step 300")
    assert field(dialog, "training.steps").text() == "400"
    type_into(field(dialog, "algorithm.gamma"), "7")
    assert not dialog.start.isEnabled()
    type_into(field(dialog, "algorithm.gamma"), "0.5")
    press(dialog, "Fork")
    until(lambda: window.monitor.group.record.fork)
    child = window.monitor.group.entries[0].run
    until(lambda: has_ended(window, child, 400))
    assert child.record().fork.model_dump() == {"run": parent.id, "step": 300, "changed": ["algorithm.gamma"]}
    assert child.experiment().algorithm.gamma == 0.5


def test_a_length_that_is_already_reached_is_refused_beside_its_field(window, train):
    (run,) = train(TABLE)
    show(window, run)
    dialog = open_dialog(window, "Train further…")
    type_into(field(dialog, "training.steps"), "300")
    press(dialog, "Train further")
    until(lambda: "already taken 400 steps" in words(dialog))
    assert dialog.banner.isHidden()
    press(dialog, "Cancel")
    assert run.record().status == "finished"


@pytest.mark.parametrize("button", ["Train further…", "Fork…"])
def test_untrusted_code_is_named_and_waits_for_consent(window, train, store, button):
    (own,) = train(quick("q-learning", world("Counter"), 20))
    run = Run(shutil.move(own.path, store.folder / "from a stranger"))
    before = (run.path / "run.json").read_bytes()
    show(window, run)
    dialog = open_dialog(window, button)
    press(dialog, button.removesuffix("…"))
    until(lambda: "worlds.py:Counter" in dialog.question.text())
    assert not dialog.start.isEnabled()
    assert ((run.path / "run.json").read_bytes(), store.runs()) == (before, [run])
    press(dialog, "I have read this code, and trust it")
    assert dialog.start.isEnabled()
