"""The Evaluate page and the Playground's conversation, used as a person uses them."""

import csv
import time
from collections.abc import Generator
from pkgutil import resolve_name

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.support.driving import choose, field, press, type_into, until, wait, words
from tests.support.made_up_evaluations import save_evaluation
from tests.ui.keyboard import obstacles
from workbench.evaluation.chat import answers
from workbench.evaluation.chat.records import ChatModel
from workbench.system.errors import InputError
from workbench.ui.background.calls import Call, Service


@pytest.fixture
def in_this_process(monkeypatch):
    """A service's calls are made here, an item at a time, which spares a second import of torch."""

    def call(service, target, *arguments):
        (started := Call()).setParent(service)

        def advance(items=None):
            try:
                items = items or resolve_name(target)(*arguments)
                if not isinstance(items, Generator):
                    return started._deliver("done", items)
                started._deliver("item", next(items))
                QTimer.singleShot(0, started, lambda: advance(items) if started.is_active else items.close())
            except StopIteration:
                started._deliver("done", None)
            except InputError as error:
                started._deliver("failed", error.problems)

        QTimer.singleShot(0, started, advance)
        return started

    monkeypatch.setattr(Service, "call", call)
    monkeypatch.setattr(
        Service, "stop", lambda service: [each.cancel() for each in service.findChildren(Call)]
    )


def listed(panel):
    return [each.row.number for each in panel.results.rows.table.items]


def test_a_saved_evaluation_reopens_and_its_rows_are_searched_read_as_text_and_exported(
    window, tmp_path, monkeypatch
):
    save_evaluation([[0, 0, 1, 1, 0], [1, 1, 0, 1, None], [0, 0, 0, 0, 0]], time.time())
    window.resize(window.minimumSize())
    window.turn_to("evaluate")
    panel, rows = window.evaluate.models, window.evaluate.models.results.rows
    until(lambda: panel.saved.count() == 2)
    choose(panel.saved, panel.saved.itemText(1))
    assert until(lambda: listed(panel)) == [1, 2] and len(panel.form.models.boxes) == 3
    assert "B minus A is +0.25" in words(panel) and "Of 4 rows, it fixed 2 and broke 1." in words(panel)
    assert ["<b>0</b>" in pane.toPlainText() for pane in rows.responses] == [True, False]
    assert "scoring failed for 1 of 5" in panel.results.notices.toPlainText()
    window.activateWindow()
    until(window.isActiveWindow)
    assert obstacles(window, window.evaluate) == []
    assert window.minimumSizeHint().boundedTo(window.size()) == window.minimumSizeHint()

    QTest.keyClicks(rows.search, "QUESTION2 <b>")
    until(lambda: listed(panel) == [2])
    rows.search.clear()
    until(lambda: listed(panel) == [1, 2])
    press(panel, "Broken  1")
    assert listed(panel) == [3]
    choose(panel.results.pair, "C against B")
    until(lambda: listed(panel) == [1, 2, 4])

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "rows"), ""))
    press(panel, "Export CSV…")
    until(lambda: "The rows are in" in panel.banner.text())
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        changes = [row["b_change"] for row in csv.DictReader(file)]
    assert changes == ["fixed", "fixed", "broken", "same", "unscored"]


def test_monitor_compares_a_run_with_its_start_and_a_stopped_evaluation_goes_on(
    in_this_process, open_window, tune, write_rows
):
    tune("dpo")
    window = open_window()
    window.turn_to("monitor")
    until(window.monitor.next_steps.evaluate.isVisible)
    press(window.monitor, "Compare with the starting model")
    panel = window.evaluate.models
    assert panel.isVisible() and [box.chat_model().checkpoint for box in panel.form.models.boxes] == [
        "start",
        "last",
    ]
    until(lambda: "Add a reward" in panel.banner.text())
    assert panel.banner.property("tone") == "accent" and panel.form.reward.isAncestorOf(window.focusWidget())

    press(panel.form.reward, "Add")
    wait(0)
    choose(field(panel, "task.reward.0.kind"), "length")
    type_into(field(panel, "max_new_tokens"), "none")
    press(panel, "Evaluate")
    assert "'none' is not a whole number" in panel.banner.text()
    type_into(field(panel, "max_new_tokens"), "3")
    press(panel, "Evaluate")
    until(lambda: "Held-out rows of" in words(panel))

    type_into(field(panel, "dataset"), write_rows([{"prompt": f"Say {n}"} for n in range(5)]))
    press(panel, "Evaluate")
    panel.progress.bar.valueChanged.connect(lambda done: done == 500 and panel.start.click())
    until(lambda: "Unfinished" in panel.saved.currentText() and not panel.is_busy)
    panel.progress.bar.valueChanged.disconnect()
    press(panel, "Evaluate")
    until(lambda: "rows.jsonl · rows: 5" in words(panel))


def test_each_side_of_the_playground_keeps_its_own_history_until_the_context_is_full(
    in_this_process, window, make_tiny_model, monkeypatch
):
    template = "{% for m in messages %}[{{ m.role }}]{{ m.content }}<|end|>{% endfor %}"
    template += "{% if add_generation_prompt %}[assistant]{% endif %}"
    read, write = [], answers.write

    def writing(model, tools, prompts, *others):
        read.append(model.renderer.tokenizer.decode(prompts[0]))
        return write(model, tools, prompts, *others)

    def say(text):
        chat.prompt.setPlainText(text)
        press(chat, "Generate")
        until(lambda: not chat.is_busy)

    monkeypatch.setattr(answers, "write", writing)
    window.turn_to("playground")
    chat = window.playground.side_by_side
    sides = chat.left, chat.right
    for side, family in zip(sides, ("gpt2", "llama"), strict=True):
        side.box.choose(ChatModel(str(make_tiny_model(family, chat_template=template))))
    type_into(chat.length, "3")
    say("<b>Hi</b>")
    first = [side.answer.text.lstrip(" ") for side in sides]
    QTest.keyClicks(chat.prompt, "Why?")
    chat.prompt.setFocus()
    QTest.keyClick(chat.prompt, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert (chat.prompt.toPlainText(), chat.is_busy) == ("Why?\n", False)
    for key in (Qt.Key.Key_Backspace, Qt.Key.Key_Return, Qt.Key.Key_Return):
        QTest.keyClick(chat.prompt, key)
    until(lambda: not chat.is_busy)
    say("")
    expected = [
        f"[user]<b>Hi</b><|end|>[assistant]{each}<|end|>[user]Why?<|end|>[assistant]" for each in first
    ]
    assert first[0] != first[1] and read[2:] == expected * 2
    assert chat.left.text.toPlainText().startswith(f"\n<b>Hi</b>\n{first[0]}\nWhy?\n")

    say("7" * 500)
    assert all("reads at most 512. Start a new conversation" in side.banner.text() for side in sides)
    press(chat, "New conversation")
    assert (chat.left.text.toPlainText(), chat.prompt.toPlainText()) == ("", "7" * 500)
    say("Hello")
    assert read[-1] == "[user]Hello<|end|>[assistant]"
