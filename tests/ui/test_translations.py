import ast
import re
from pathlib import Path
from string import Formatter
from xml.etree import ElementTree

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

import workbench
from tests.support.driving import field, open_preset, press, type_into, until, words
from tools.source_texts import interface_texts
from workbench.system.translation import tr
from workbench.ui.locales import speak, translation_file
from workbench.ui.window import PAGES

UPDATE = "run python -m tools.translations, and translate what is new"


@pytest.fixture(scope="module")
def chinese():
    messages = ElementTree.parse(translation_file("zh_CN")).iter("message")
    return {
        message.findtext("source"): message.findtext("translation")
        for message in messages
        if message.find("translation").get("type") != "unfinished"
    }


@pytest.fixture
def window_in_chinese(window):
    open_preset(window, "cartpole-ppo", {"algorithm.gamma": "0.5"})
    next(action for action in window.sidebar.menu.actions() if action.text() == "简体中文").trigger()
    return until(lambda: window.successor)


def places(template):
    return {part[1:] for part in Formatter().parse(template) if part[1] is not None}


def test_all_of_the_interface_is_translated_with_the_same_places(chinese):
    assert sorted(interface_texts() - chinese.keys()) == [], UPDATE
    assert [source for source, text in chinese.items() if places(source) != places(text)] == []


def test_the_compiled_translation_is_current(qapp, chinese):
    speak("zh_CN")
    try:
        assert {source: tr(source) for source in chinese} == chinese, UPDATE
    finally:
        speak("en")


def test_nothing_is_translated_before_a_language_is_chosen():
    def calls_at_import(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
            yield node.lineno
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            for child in ast.iter_child_nodes(node):
                yield from calls_at_import(child)

    paths = Path(workbench.__file__).parent.rglob("*.py")
    assert [(path, line) for path in paths for line in calls_at_import(ast.parse(path.read_bytes()))] == []


def test_the_language_changes_at_once_keeps_the_edits_and_is_remembered(window_in_chinese, open_window):
    assert window_in_chinese.sidebar.buttons["compare"].text() == "比较"
    assert field(window_in_chinese.setup, "algorithm.gamma").text() == "0.5"
    assert "中文翻译由模型撰写" in [action.text() for action in window_in_chinese.sidebar.menu.actions()]
    assert open_window().language == "zh_CN"


def test_no_page_shows_an_english_sentence(window_in_chinese):
    press(window_in_chinese.setup, "预设")
    for name in PAGES:
        window_in_chinese.turn_to(name)
        page = window_in_chinese.current_page()
        shown = [each for kind in (QLabel, QAbstractButton) for each in page.findChildren(kind)]
        texts = [each.text() for each in shown if each.isVisible()]
        english = [text for text in texts if re.search("[a-z]{2} [a-z]{2}", text) and text.isascii()]
        assert english == [], name


def test_a_refusal_from_another_process_is_shown_in_chinese(window_in_chinese):
    type_into(field(window_in_chinese.setup, "task.env"), "CartPol-v1")
    until(lambda: "没有名为“CartPol-v1”的环境。你是不是想写“CartPole-v1”？" in words(window_in_chinese.setup))
