"""The whole loop of the blind test through the window. The chooser is a script, not a person."""

import json
from itertools import count
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.support.driving import press, type_into, until, words
from workbench.analysis.statistics.estimates import wilson_interval
from workbench.data.starter_world import judge
from workbench.evaluation.blind_test.records import Candidate, Setup
from workbench.evaluation.blind_test.store import BlindTestStore

Key = Qt.Key


@pytest.fixture(autouse=True)
def known_seeds(monkeypatch):
    seeds = count()
    monkeypatch.setattr("workbench.evaluation.blind_test.candidates.randbits", lambda _: next(seeds))


def tidy(text):
    return " ".join(text.split())


def hit(window, key):
    QTest.keyClick(QApplication.focusWidget() or window, key)


def on_screen(panel):
    """All that the scripted chooser may know: the prompt, and the left and right answers."""
    view = panel.choosing
    until(lambda: view.isVisible() and view.prompt.toPlainText())
    return tuple(tidy(pane.toPlainText()) for pane in (view.prompt, view.left, view.right))


def choose_by_script(window, worth, pairs):
    """Press the key of the answer that is worth more. Returns each prompt, better and worse answer."""
    ranked = []
    window.activateWindow()
    until(window.isActiveWindow)
    for _ in range(pairs):
        prompt, left, right = on_screen(window.playground.blind)
        gap = worth(prompt, left) - worth(prompt, right)
        hit(window, Key.Key_Left if gap > 0 else Key.Key_Right if gap < 0 else Key.Key_T)
        ranked += [(prompt, left, right) if gap > 0 else (prompt, right, left)] if gap else []
    return ranked


def open_blind_test(window):
    window.turn_to("playground")
    press(window.playground, "Blind A/B")
    return window.playground.blind


def train_in_one_click(window, button):
    press(window.playground, button)
    until(lambda: window.current_page() is not window.playground)
    entry = until(lambda: window.monitor.entry)
    until(lambda: window.runs_model.entries[entry.run.id].record.status in ("finished", "failed"), 600)
    assert entry.run.record().status == "finished", entry.run.log_tail()
    return entry.run


@pytest.mark.slow
def test_a_scripted_chooser_labels_blind_pairs_and_trains_on_them(open_window, tune, tmp_path, monkeypatch):
    tuned = tune("sft", {"algorithm.learning_rate": 0.03})
    window = open_window()
    until(lambda: window.runs_model.entries)
    panel = open_blind_test(window)
    type_into(panel.opening.length, "6")
    type_into(panel.opening.prompts, "absent.csv")
    until(lambda: "no file or folder 'absent.csv'" in panel.banner.text())
    assert panel.session is None
    panel.opening.prompts.clear()
    press(panel, "Start the test")

    first = on_screen(panel)
    file = panel.session.test_store.file
    assert not any(clue in words(panel) for clue in ("%", "before training", "step 3"))
    hit(window, Key.Key_S)
    assert on_screen(panel) != first
    assert [choice.verdict for choice in BlindTestStore(file).choices.values()] == ["skip"]
    hit(window, Key.Key_Z)
    assert (on_screen(panel), BlindTestStore(file).choices) == (first, {})
    hit(window, Key.Key_T)
    ranked = choose_by_script(window, lambda prompt, text: len(text), 39)
    choices = list(BlindTestStore(file).choices.values())
    assert (sum(choice.verdict != "same" for choice in choices), choices[0].verdict) == (40, "tie")
    assert {choice.pair.left for choice in choices} == {"a", "b"}
    assert {choice.pair.prompt for choice in choices} >= {sample.prompt for sample in tuned.samples()}

    # Another window finds the test as it was left.
    window.close()
    window = open_window()
    panel = open_blind_test(window)
    until(panel.opening.earlier.count)
    press(panel, "Open")
    gaps = [len(tidy(choice.pair.b)) - len(tidy(choice.pair.a)) for choice in choices[1:]]
    rate = (0.5 + sum((gap > 0) + (gap == 0) / 2 for gap in gaps)) / len(choices)
    low, high = wilson_interval(rate, len(choices))
    assert panel.outcome.rate.value.text() == f"{rate:.1%}  ({low:.0%} to {high:.0%})"
    assert "before training" in words(panel)
    assert "The longer answer won" in words(panel)

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine.jsonl"), ""))
    press(panel, "Save…")
    saved = [json.loads(line) for line in (tmp_path / "mine.jsonl").read_text("utf-8").splitlines()]
    assert [tuple(map(tidy, row.values())) for row in saved] == [each for each in ranked if all(each)]

    press(panel, "Edit first in Set up")
    press(panel, "Train a reward model")
    until(lambda: window.current_page() is window.setup)
    assert window.setup.draft.algorithm.name == "reward-model"
    window.turn_to("playground")
    press(panel, "Edit first in Set up")
    run = train_in_one_click(window, "Train DPO")
    assert run.record().algorithm == "dpo"
    assert Path(run.experiment().task.dataset).read_bytes() == (tmp_path / "mine.jsonl").read_bytes()


@pytest.mark.slow
def test_a_scripted_choosers_taste_is_learnt_and_then_wins_a_blind_test(window):
    """It prefers the answer with more of the starter world's helpful sentences."""
    panel = open_blind_test(window)
    press(panel, "Start the test")
    ranked = choose_by_script(window, judge, 200)
    hit(window, Key.Key_R)
    print(
        f"\nThe starter against itself: {panel.outcome.rate.value.text()}, {len(ranked)} pairs with a winner"
    )
    assert "cannot tell the two apart" in words(panel)
    accuracy = train_in_one_click(window, "Train a reward model").record().summary
    print("Reward model:", {name: round(value, 3) for name, value in accuracy.items() if "eval/acc" in name})
    window.turn_to("playground")
    tuned = train_in_one_click(window, "Train DPO")

    window.turn_to("playground")
    window.playground.open_run(tuned)
    press(window.playground, "Blind A/B")
    press(panel, "All tests")
    press(panel, "Start the test")
    choose_by_script(window, judge, 100)
    hit(window, Key.Key_R)
    print(f"After DPO against before: {panel.outcome.rate.value.text()}")
    assert "B is preferred" in words(panel)
    assert accuracy["eval/accuracy_low"] > 0.5


def test_a_test_is_deleted_only_after_a_yes_and_leaves_the_pairs_that_runs_need(window):
    old, new = (
        BlindTestStore.create(
            Setup(created=created, a=Candidate(model="starter"), b=Candidate(model="b"), seed=0)
        )
        for created in (1, 2)
    )
    (pairs := old.file.with_name("pairs-5-abc.jsonl")).write_text("{}\n")
    opening = open_blind_test(window).opening

    def delete(answer):
        QTimer.singleShot(0, lambda: press(QApplication.activeModalWidget(), answer))
        press(opening, "Delete…")

    until(lambda: opening.earlier.count() == 2)
    delete("Keep it")
    assert new.file.exists()
    delete("Delete the test")
    until(lambda: opening.earlier.count() == 1)
    assert old.file.exists() and not new.file.parent.exists()
    delete("Delete the test")
    until(lambda: opening.earlier.count() == 0)
    assert list(pairs.parent.iterdir()) == [pairs]
