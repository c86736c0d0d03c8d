import re
import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from tests.support.driving import field, press, type_into, until, words
from tests.support.lessons import LESSONS
from tests.ui.keyboard import hit, obstacles
from workbench.control.worked_table import Cell, WorkedTable
from workbench.jobs.lessons import LessonRuns
from workbench.jobs.planning import create_runs
from workbench.runs.groups import group_entries
from workbench.ui.learn import page as learn_page
from workbench.ui.learn.equation import Equation
from workbench.ui.learn.typesetting import EM, outline, typeset
from workbench.ui.learn.working import worked_lines
from workbench.ui.widgets.theme import theme


@pytest.fixture
def page(window):
    window.turn_to("learn")
    return window.learn


def open_shortened(window, monkeypatch, **shared):
    lesson = replace(LESSONS["cliff"], seeds="0-1", shared={"training.backend": "torch"} | shared)
    monkeypatch.setattr(learn_page, "list_lessons", lambda: [lesson])
    window.turn_to("learn")
    press(window.learn, "Next lesson")
    return window.learn.views["cliff"]


def test_every_equation_and_symbol_of_the_course_can_be_set():
    for lesson in LESSONS.values():
        for lines in (lesson.equations, *([symbol] for symbol in lesson.symbols)):
            assert 0 < typeset(tuple(lines)).boundingRect().width() < 34 * EM, lines


def test_a_fraction_is_stacked_and_a_sum_has_its_limits_above_and_below():
    letter, fraction = outline("a").boundingRect(), outline(r"\dfrac{a}{a}").boundingRect()
    assert fraction.height() > 3 * letter.height() and fraction.width() < 1.5 * letter.width()
    bare, limited = outline(r"\sum").boundingRect(), outline(r"\sum_{t}^{T}").boundingRect()
    assert limited.top() < bare.top() - 0.3 * EM and limited.bottom() > bare.bottom() + 0.3 * EM


def test_an_equation_is_drawn_in_the_text_colour_of_each_scheme(window, qtbot):
    qtbot.addWidget(equation := Equation([r"\blacksquare"], pixels=40))
    until(lambda: equation.is_set)
    equation.resize(equation.sizeHint())
    for scheme in ("dark", "light"):
        theme().choose(scheme)
        image = equation.grab().toImage()
        assert image.pixelColor(image.rect().center()) == QColor(theme().colours.text)
    theme().choose("system")


def test_each_side_of_the_worked_equation_comes_to_the_tables_new_value():
    table = WorkedTable(rate=0.35, gamma=0.95)
    for _ in range(200):
        update = table.step()
        _, filled, simplified = (line.partition("&")[2] for line in worked_lines(update))
        text = re.sub(r"\\leftarrow|\\mathbf|\\,|[{}]", "", filled + simplified).replace(r"\times", "*")
        sides = list(map(eval, re.split(r"=|\\approx", text.replace("[", "(").replace("]", ")"))))
        assert sides == pytest.approx([table.values[update.state][update.action]] * 3, abs=0.002)
        for sign, (left, right) in zip(re.findall(r"=|\\approx", text), pairwise(sides), strict=True):
            assert sign != "=" or left == pytest.approx(right, abs=1e-8)


def test_clicks_and_keys_move_the_agent_and_each_update_is_worked_out(page):
    view = page.views["step-by-step"]
    type_into(field(view, "rate"), "0.25")
    QTest.mouseClick(
        view.grid, Qt.MouseButton.LeftButton, pos=view.grid.box_of(Cell(1, 0)).center().toPoint()
    )
    assert "From A3, the agent moved up. It reached A2" in words(view)
    QTest.keyClick(view.grid, Qt.Key.Key_Right)
    assert "fell into the hole" in words(view) and view.entries.item(3, 2).text() == "−2.5"
    assert r"0 + 0.25 \times [\,{-}10 + 0.9 \times 0 - 0\,]" in view.working.lines[1]
    until(lambda: view.working.is_set)
    press(view, "Undo")
    assert view.entries.item(3, 2).text() == "0" and "Update 1 " in words(view)
    press(view, "Finish the episode")
    assert "The episode is over" in words(view)
    press(view, "Reset")
    press(view, "Take a step")
    assert "Update 1 " in words(view) and view.entries.item(6, view.table.updates[0].action).text() == "−0.25"


def test_the_course_fits_the_narrowest_window_and_is_walked_by_keyboard(window, page):
    window.resize(1024, 600)
    assert not obstacles(window, page)
    area = page.views["step-by-step"].findChild(QScrollArea)
    assert area.widget().width() <= area.viewport().width()
    page.contents.setFocus()
    for _ in range(3):
        hit(Qt.Key.Key_Down)
    assert LESSONS["explorations"].paragraphs()[0] in words(page)
    assert not obstacles(window, page) and window.minimumSizeHint().width() <= 1024


def test_a_lessons_runs_are_those_of_its_last_job_without_its_stages(store):
    lesson = LESSONS["demonstrations"]
    create_runs(store, lesson.experiments(), [0], lesson.name)
    expert, *clones = create_runs(store, lesson.experiments(), [1, 2], lesson.name)
    create_runs(store, lesson.experiments(), [3])

    def latest():
        return LessonRuns.latest(lesson, group_entries(store.listing().entries))

    assert [entry.run for entry in latest().variants] == clones and latest().is_waiting
    for run in (expert, *clones):
        run.write_record(run.record().model_copy(update={"status": "finished"}))
    assert latest().is_complete
    shutil.rmtree(clones[0].path)
    assert not latest().is_complete


def test_one_button_trains_a_lesson_and_its_curves_appear_under_the_text(window, monkeypatch):
    view = open_shortened(window, monkeypatch, **{"training.steps": 400, "training.eval_every": 0})
    press(view, "Train the comparison")
    until(lambda: view.runs.is_complete)
    until(lambda: view.plots.plots and [len(it.curves) for it in view.plots.plots[0].traces] == [2, 2])
    assert [trace.label for trace in view.plots.plots[0].traces] == ["Q-learning", "SARSA"]
    assert [plot.log_scale.isChecked() for plot in view.plots.plots] == [False, True]
    assert (
        window.learn.contents.lessons["cliff"].data(Qt.ItemDataRole.AccessibleDescriptionRole) == "Finished"
    )
    press(view, "Open in Compare")
    assert len(window.compare.list.ticked()) == 4
    until(lambda: view.lesson.advice() in window.compare.view.lesson.text())


@pytest.mark.slow
def test_a_lesson_can_be_stopped_and_then_says_that_its_result_is_incomplete(window, monkeypatch):
    view = open_shortened(window, monkeypatch, **{"training.steps": 10**9})
    press(view, "Train the comparison")
    until(lambda: view.plots.plots and view.plots.plots[0].traces)
    press(view, "Stop")
    until(lambda: view.status.text() == "This result is incomplete.")
    assert {group.status for group in window.runs_model.groups.values()} == {"stopped"}


def test_a_lesson_with_a_wrong_setting_says_why_it_cannot_start(window, monkeypatch, store):
    view = open_shortened(window, monkeypatch, **{"training.stepz": 1})
    press(view, "Train the comparison")
    assert "could not start" in view.banner.text() and "steps" in view.banner.text() and not store.runs()
