"""From a point on a curve to the behaviour behind it."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from tests.support.driving import choose, press, until, wait, words
from tests.support.made_up_runs import make_runs
from tests.support.mutations import mutants
from workbench.control.playback.player import play, watch
from workbench.runs.behaviour.batch_log import BatchWriter, batches_file, read_nearest
from workbench.runs.behaviour.batches import Batch, Pick, Program, Span, Text
from workbench.runs.behaviour.samples import Sample
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.ui.behaviour.token_text import TokenText

LANGUAGE = {"task.kind": "language", "algorithm.name": "ppo"}


def batch(step):
    numbers = {"advantage": [2.0, -1.0], "kl": [0.1, 0.4], "value": [0.25, 0.5]}
    spans = [
        Span("demonstration", ["given"]),
        Span("trained", [" up", " <b>down"], numbers),
        Span("tool", [" looked-up"]),
        Span("masked", [" unused"], {name: [9.0] for name in numbers}),
    ]
    program = Program("if x:\n    never()\n", [1], [2])
    best = Pick(
        "best", 1.5, 7, f"Asked at {step}", [Text(spans)], {"format": 0.5, "answer": 1.0}, program=program
    )
    return Batch(step, "reward", [1.5, 0.0], [best, Pick("worst", 0.0, 8, "Other", [Text(spans[:1])])])


def language_run(store, name, is_recorded=True):
    points = {step: {"reward/mean": step, "kl/reference": step / 9} for step in range(1, 31)}
    (run,) = make_runs(store, LANGUAGE | {"name": name}, points=points)
    for step in range(1, 31) if is_recorded else ():
        BatchWriter(batches_file(run), 10**6).append(batch(step))
    run.append_samples(
        Sample(step=step, prompt=prompt, response=f"{name} on {prompt} at {step}.")
        for step in (0, 10, 20, 30)
        for prompt in ("bikes", "lamps")
    )
    return run


def monitor(window, run):
    until(lambda: run.id in window.runs_model.entries)
    window.monitor.show_run(run.id)
    window.turn_to("monitor")
    until(lambda: window.runs_model.contents(run).curves and window.monitor.grid.is_drawn)
    return window.monitor.inspector


def click_curve(window, metric, step):
    (canvas,) = [plot.canvas for plot in window.monitor.grid.plots if plot.subject.name == metric]
    point = canvas.view.mapViewToScene(QPointF(step, np.mean(canvas.view.viewRange()[1])))
    QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.mapFromScene(point))


def style(inspector, text):
    return inspector.tokens.text.document().find(text).charFormat()


def test_a_click_on_a_curve_shows_that_updates_tokens_with_their_numbers(window, store):
    inspector = monitor(window, language_run(store, "First"))
    tokens, marked = inspector.tokens, []
    inspector.step_shown.connect(marked.append)
    click_curve(window, "reward/mean", 12)
    until(lambda: "Asked at 12" in tokens.text.toPlainText())
    assert marked[-1] == 12
    for shown in ("Best", "Worst", "format 0.5 · answer 1", "<b>down", "1 of 2 lines ran", "✗     never()"):
        assert shown in tokens.text.toPlainText()
    up, down = (style(inspector, text).background().color() for text in (" up", "down"))
    assert (up.blue() > up.red(), down.red() > down.blue()) == (True, True)
    assert up.alphaF() == pytest.approx(2 * down.alphaF(), abs=0.01)
    assert (style(inspector, "given").fontItalic(), style(inspector, "unused").fontStrikeOut()) == (
        True,
        True,
    )
    assert style(inspector, "looked-up").background() != style(inspector, "given").background()

    cursor = tokens.text.document().find("down")
    cursor.setPosition(cursor.selectionStart())
    QTest.mouseMove(tokens.text.viewport(), tokens.text.cursorRect(cursor).center() + QPoint(4, 0))
    until(lambda: "Advantage\xa0-1 · KL\xa00.4 · Value\xa00.5" in tokens.readout.text())

    click_curve(window, "kl/reference", 20)
    until(lambda: "Asked at 20" in tokens.text.toPlainText())
    up, down = (style(inspector, text).background().color() for text in (" up", "down"))
    assert tokens.quantity.currentText() == "KL"
    assert down.alphaF() == pytest.approx(4 * up.alphaF(), abs=0.01)
    choose(tokens.quantity, "Entropy")
    assert "did not record it" in words(tokens)
    QTest.keyClick(tokens.steps.slider, Qt.Key.Key_Left)
    until(lambda: "Asked at 19" in tokens.text.toPlainText())
    press(inspector, "Latest")
    until(lambda: "Asked at 30" in tokens.text.toPlainText())
    assert marked[-1] is None


def test_one_prompt_is_followed_on_a_slider_and_beside_another_run(window, store):
    older, run = language_run(store, "Older", is_recorded=False), language_run(store, "Newer")
    inspector = monitor(window, run)
    view = inspector.samples
    choose(view.prompt, "lamps")
    QTest.keyClick(view.steps.slider, Qt.Key.Key_Left)
    assert "Newer on lamps at 0." in (text := view.text.toPlainText())
    assert ("Newer on lamps at 20." in text, "bikes" in text) == (True, False)
    choose(inspector.beside, inspector.beside.itemText(1))
    until(lambda: "Older on lamps at 20." in view.text.toPlainText())
    QTest.keyClick(view.steps.slider, Qt.Key.Key_Left)
    assert all(f"{name} on lamps at 10." in view.text.toPlainText() for name in ("Older", "Newer"))

    # A run from before recording still answers a click, with what it has.
    monitor(window, older)
    click_curve(window, "reward/mean", 19)
    assert view.isVisible()
    assert "Older on lamps at 20." in view.text.toPlainText()
    press(inspector, "Tokens")
    until(lambda: "older than recording" in words(inspector))


def test_no_batch_that_the_reader_accepts_breaks_the_view(qtbot, tmp_path):
    qtbot.addWidget(view := TokenText())
    BatchWriter(file := tmp_path / "batches.jsonl", 10**6).append(batch(1))
    drawn = 0
    for content in mutants(file.read_bytes(), 1500):
        file.write_bytes(content)
        if found := read_nearest(file, 1).batch:
            view.show_batch(found, "advantage", False)
            drawn += all(token.values is not None for token in view.tokens)
    assert drawn > 30


def test_a_click_on_a_control_curve_plays_the_nearest_checkpoint_along_a_timeline(window, train):
    (run,) = train("frozenlake-q-learning", {"training.steps": 4000, "training.eval_every": 1000})
    inspector = monitor(window, run)
    click_curve(window, "reward/mean", 2300)
    (screen,) = inspector.player.screens
    steps = [checkpoint.step for checkpoint in run.checkpoints().all()]
    step = min(steps, key=lambda each: abs(each - 2300))
    until(lambda: screen.timeline.trace.checkpoint == step and screen.frame)
    assert step not in (steps[0], steps[-1])
    timeline, frames = screen.timeline, list(play(run, str(step), 0))
    QTest.keyClick(timeline, Qt.Key.Key_End)
    until(lambda: screen.frame.ending)
    assert timeline.trace.rewards == [frame.reward for frame in frames]
    assert timeline.trace.values == [frame.value for frame in frames]
    QTest.keyClick(timeline, Qt.Key.Key_Left)
    until(lambda: not screen.frame.ending)
    assert (screen.frame.step, inspector.player.toggle.text()) == (len(frames) - 2, "Play")
    assert np.array_equal(screen.frame.picture, frames[-2].picture)


def test_an_untrusted_environment_is_imported_only_after_play_is_pressed(window, store, train, tmp_path):
    (own,) = train("frozenlake-q-learning", {"training.steps": 500})
    script, ran = tmp_path / "strangers_world.py", tmp_path / "ran"
    script.write_text(f"open({str(ran)!r}, 'w').close()\n")
    run = Run(shutil.copytree(own.path, store.folder / "stranger"))
    settings = run.experiment_file.read_text("utf-8").replace('"FrozenLake-v1"', f"'{script}:FrozenLake-v1'")
    run.experiment_file.write_text(settings, "utf-8")
    with pytest.raises(InputError, match="would execute"):
        next(watch(run, "last", 0, 0))
    inspector = monitor(window, run)
    click_curve(window, "reward/mean", 200)
    (screen,) = inspector.player.screens
    until(lambda: "strangers_world.py" in screen.picture.message)
    press(inspector, "New episode")
    wait(0.3)
    assert (screen.frame, ran.exists()) == (None, False)
    press(inspector, "Play")
    until(lambda: screen.frame)
    assert ran.exists()
