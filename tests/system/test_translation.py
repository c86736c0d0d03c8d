import json
import pickle
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.runs.record import Record
from workbench.system.errors import InputError, Problem
from workbench.system.translation import joined, tr, use_translator

CHINESE = {
    "There is no run '{name}' in {folder}. Check the path.": "{folder} 中没有运行“{name}”。请检查路径。",
    "Check the path.": "请检查路径。",
    "{file} cannot be read: {cause}.": "无法读取 {file}：{cause}。",
    "it is damaged": "它已损坏",
    "It has {count:,} rows.": "它有 {count:,} 行。",
}
NO_RUN = "There is no run '{name}' in {folder}. Check the path."
TWO_PROBLEMS = InputError(
    "Check the path.", "task.model", [Problem(tr("It has {count:,} rows.", count=1200))]
)
MESSAGES = [
    (tr(NO_RUN, name="a1", folder="/my.runs"), "/my.runs 中没有运行“a1”。请检查路径。"),
    (str(TWO_PROBLEMS), "task.model: 请检查路径。\n它有 1,200 行。"),
    (
        tr("{file} cannot be read: {cause}.", file="a.csv", cause=tr("it is damaged")),
        "无法读取 a.csv：它已损坏。",
    ),
    ("Something else. " + tr("Check the path."), "Something else. 请检查路径。"),
    (tr(NO_RUN, name="it is damaged", folder="{a}"), "{a} 中没有运行“it is damaged”。请检查路径。"),
    (joined("; ", [tr("it is damaged"), "Reward"]), "它已损坏; Reward"),
]


@contextmanager
def in_chinese():
    use_translator(lambda text: CHINESE.get(text, text))
    try:
        yield
    finally:
        use_translator(str)


def record(**fields):
    known = {"created": 0, "name": "n", "kind": "k", "algorithm": "a", "task": "t", "seed": 0, "score": "s"}
    return Record(**known, total_steps=1, **fields)


@pytest.mark.parametrize(("message", "translated"), MESSAGES)
def test_a_message_from_another_process_is_translated_around_the_users_own_words(message, translated):
    sent = pickle.dumps(message)
    with in_chinese():
        assert pickle.loads(sent) == translated


@pytest.mark.parametrize(("message", "translated"), MESSAGES)
def test_a_stored_message_is_english_whoever_wrote_it_and_is_read_in_the_windows_language(
    message, translated
):
    stored = record(error=message, notices=[message], refusal=[Problem(message)]).model_dump_json()
    assert json.loads(stored)["error"] == message
    with in_chinese():
        read = Record.model_validate_json(stored)
        assert [read.error, read.notices[0], read.refusal[0].message] == [translated] * 3
        assert read.model_dump_json() == stored


@pytest.mark.parametrize(
    "wording", [3, {"x": 3}, {"x": ["{a:9999999999}", {"a": 1}]}, {"x": ["it is damaged", {}]}, {"x": []}]
)
def test_damaged_wording_leaves_the_stored_text(wording):
    with in_chinese():
        assert Record.model_validate(record(error="x").model_dump() | {"wording": wording}).error == "x"


@given(st.text())
def test_a_value_stays_exactly_as_it_is(text):
    with in_chinese():
        assert tr("{file} cannot be read: {cause}.", file=text, cause="") == f"无法读取 {text}：。"
