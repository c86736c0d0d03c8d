"""The examples' data is what the manual says it is. tests/benchmarks/real_models.py trains on it."""

import re
from itertools import islice

from examples.make_number_lists import questions
from examples.make_review_pairs import read_sentences, split_pairs
from workbench.data.starter.sets import STARTER_SETS


def test_reviews_are_tidied_and_read_alike_in_either_encoding(tmp_path):
    text = "no \na gentle , funny film about two old friends . \na caf\xe9 is the scene of this film . \n"
    for encoding in ("utf-8", "cp1252"):
        (tmp_path / "reviews").write_text(text, encoding)
        assert read_sentences(tmp_path / "reviews") == ["A gentle, funny film about two old friends."]


def test_a_pair_shares_its_topic_and_length_and_the_test_shares_nothing_with_training(monkeypatch):
    monkeypatch.setattr("examples.make_review_pairs.TEST_PAIRS", 1)
    positive = ["Yes, the plot is fine.", "Yes, the cast is good.", "Oh, the plot is ever so very clever."]
    negative = ["No, the cast is flat.", "No, the plot is dull."]
    training, test = split_pairs(positive, negative)
    found = {
        (row["prompt"][-1]["content"].split()[-1], row["chosen"][0]["content"], row["rejected"][0]["content"])
        for row in training + test
    }
    assert (len(training), len(test)) == (1, 1)
    assert found == {("plot.", positive[0], negative[1]), ("cast.", positive[1], negative[0])}


def test_no_four_numbers_are_asked_twice_and_the_answer_is_the_largest():
    rows = questions(2200)
    lists = [sorted(re.findall(r"\d\d", row["prompt"][-1]["content"])) for row in rows]
    assert len(set(map(tuple, lists))) == 2200
    assert [row["ground_truth"] for row in rows] == [numbers[3] for numbers in lists]


def test_every_line_of_a_long_chains_solution_is_right():
    for row in islice(STARTER_SETS["starter-long-chains"].rows(), 200):
        values = {}
        exec(row["prompt"].partition(". Find")[0].replace(", ", "\n"), {}, values)
        *lines, answer = row["completion"].split("\n")
        for line in lines:
            names, *working, result = line.split(" = ")
            assert {int(result), *(eval(each) % 37 for each in working)} == {values[names[-1]] % 37}
        assert answer == f"#### {values['k'] % 37}" == f"#### {row['ground_truth']}"
