import json

import pytest
from PySide6.QtTest import QTest

from tests.support.driving import choose, field, press, type_into, until, wait, words
from tests.ui.dropping import drop


@pytest.fixture
def page(window):
    window.turn_to("evaluate")
    press(window.evaluate, "Try a reward")
    return window.evaluate.trial


def shown(page):
    return page.typed.verdict.total.text(), page.typed.verdict.verdict.text()


def test_a_response_is_scored_as_it_is_typed_and_the_reward_goes_to_set_up(window, page):
    QTest.keyClicks(page.typed.response, "New York City")
    until(lambda: "no gold answer" in words(page))
    QTest.keyClicks(page.typed.expected, "New York")
    choose(field(page, "task.reward.0.kind"), "qa")
    until(lambda: shown(page) == ("0", "Wrong"))
    choose(field(page, "task.reward.0.match"), "f1")
    until(lambda: shown(page) == ("0.8", "Wrong"))
    press(page, "Use in Set up")
    experiment = window.setup.draft.resolve().experiment
    assert window.current_page() is window.setup and experiment.algorithm.name == "ppo"
    assert [(part.kind, part.match) for part in experiment.task.reward] == [("qa", "f1")]


def test_the_examples_are_right_for_their_kinds(page):
    for kind in ("numeric", "math", "choice", "qa", "agent"):
        choose(field(page, "task.reward.0.kind"), kind)
        press(page, "Fill in an example")
        until(lambda: shown(page) == ("1", "Correct"))


def test_a_function_waits_for_score_is_read_again_after_an_edit_and_can_be_stopped(page, tmp_path):
    (file := tmp_path / "mine.py").write_text("def f(response): return len(response)")
    choose(field(page, "task.reward.0.kind"), "function")
    assert not page.use.isEnabled() and "Name the function" in words(page.chooser)
    type_into(field(page, "task.reward.0.function"), f"{file}:f")
    QTest.keyClicks(page.typed.response, "four")
    wait(0.4)
    assert "waits until you press Score" in words(page)
    press(page, "Score")
    until(lambda: shown(page)[0] == "4")
    file.write_text("import time\ndef f(response): time.sleep(600)")
    press(page, "Score")
    press(page, "Stop")
    file.write_text("def f(response): return 1 / 0")
    press(page, "Score")
    until(lambda: "ZeroDivisionError" in words(page.chooser))


def test_a_dropped_file_is_scored_summed_up_and_browsed_as_text(page, tmp_path):
    rows = [{"reply": "<b>7</b>", "answer": 7}, {"reply": "<i>8</i>", "answer": 7}, {"reply": "9"}]
    (file := tmp_path / "a.json").write_text(json.dumps(rows))
    drop(page, file)
    until(lambda: "Choose the column" in page.banner.text())
    choose(page.loaded.column, "reply")
    until(lambda: page.loaded.rows.value.text() == "3")
    assert page.loaded.correct.value.text() == "50.0%"
    press(page, "Wrong  1")
    assert "<i>8</i>" in page.loaded.text.toPlainText() and "Read 8; expected 7." in words(page)
    press(page, "Not scored  1")
    assert "no gold answer" in words(page)


def test_a_doubt_about_a_files_gold_answers_is_shown(page, tmp_path):
    (file := tmp_path / "a.csv").write_text("response;answer\n3.142;3,142\n7;7\n")
    drop(page, file)
    until(lambda: "3,142 can be read in two ways" in page.banner.text())
