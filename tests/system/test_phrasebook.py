import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.system.phrasebook import Phrasebook

BOOK = Phrasebook(
    {
        "There is no run '{a}' in {b}.": "{b} 中没有运行“{a}”。",
        "There is no {a}.": "没有 {a}。",
        "Check the path.": "请检查路径。",
        "{a} cannot be read: {b}.": "无法读取 {a}：{b}。",
        "it is damaged": "它已损坏",
        "It has {count:,} rows.": "它有 {count:,} 行。",
        "Reward": "奖励",
    }
)


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("There is no run 'a1' in /my.runs. Check the path.", "/my.runs 中没有运行“a1”。请检查路径。"),
        ("task.model: Check the path.\nIt has 1,200 rows.", "task.model: 请检查路径。\n它有 1,200 行。"),
        ("a.csv cannot be read: it is damaged.", "无法读取 a.csv：它已损坏。"),
        ("Something else. Check the path.", "Something else. 请检查路径。"),
        ("There is no run 'it is damaged' in {a}.", "{a} 中没有运行“it is damaged”。"),
        ("it is damaged. Check the path.", "它已损坏。请检查路径。"),
        ("Reward", "Reward"),
    ],
)
def test_known_sentences_are_translated_around_the_users_own_words(message, reworded):
    assert BOOK.reword(message) == reworded


@given(st.text(st.characters(exclude_characters="aeiou")))
def test_text_that_is_not_recognised_stays_exactly_as_it_is(text):
    assert BOOK.reword(text) == text
