import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from tests.support.mutations import mutants
from workbench.data.loading import load_rows
from workbench.data.rows import Message
from workbench.data.source import DataSource
from workbench.evaluation.blind_test.candidates import set_up
from workbench.evaluation.blind_test.records import Candidate, Choice, Pair, Setup
from workbench.evaluation.blind_test.results import Tally
from workbench.evaluation.blind_test.session import Session
from workbench.evaluation.blind_test.store import BlindTestStore, saved_blind_tests
from workbench.evaluation.blind_test.training import experiment_on
from workbench.evaluation.chat.records import ChatModel
from workbench.system.errors import InputError

FORMAT_1 = """\
{"format":1,"created":1.0,"a":{"model":"starter"},"b":{"model":"run","checkpoint":"8","title":"B"},"seed":3}
{"pair":{"number":0,"prompt":"Why?","a":"No.","b":"Because.","left":"b"},"verdict":"b"}
{"pair":{"number":1,"prompt":[["user","Hi"]],"a":"Hello","b":"Go","left":"a"},"verdict":"b"}
{"undo":1}
{"pair":{"number":1,"prompt":[["user","Hi"]],"a":"Hello","b":"Go","left":"a"},"verdict":"a"}
"""


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))


@pytest.fixture
def test_store():
    return BlindTestStore.create(
        Setup(created=1, a=Candidate(model="starter"), b=Candidate(model="b"), seed=0)
    )


def pair(number, a="plain", b="better one", prompt=None):
    return Pair(number=number, prompt=prompt or f"Question {number}", a=a, b=b, left="ab"[number % 2])


def tally(a=0, b=0, tie=0, skip=0):
    verdicts = ["a"] * a + ["b"] * b + ["tie"] * tie + ["skip"] * skip
    return Tally.of(Choice(pair=pair(number), verdict=each) for number, each in enumerate(verdicts))


def verdicts(test_store):
    return {number: choice.verdict for number, choice in BlindTestStore(test_store.file).choices.items()}


def test_a_side_is_saved_as_the_model_that_stood_there_and_undo_shows_the_pair_again(test_store):
    session = Session(test_store)
    session.take([pair(0), pair(1), pair(2, "x", " x"), pair(3), pair(4)])
    for answer in ("left", "left", "tie", "skip"):
        session.answer(answer)
    assert verdicts(test_store) == {0: "a", 1: "b", 2: "same", 3: "tie", 4: "skip"}
    for _ in range(3):
        session.undo()
    assert (session.pair, verdicts(test_store)) == (pair(1), {0: "a", 2: "same"})
    assert Session(BlindTestStore(test_store.file)).wanted() == [1, 3]
    session.answer("right")
    assert (session.pair, verdicts(test_store)[1]) == (pair(3), "a")


def test_models_that_always_agree_end_the_sitting(test_store):
    session = Session(test_store)
    while numbers := session.wanted():
        session.take([pair(number, "x", "x") for number in numbers])
    assert (session.is_over, len(test_store.choices), session.can_undo) == (True, 50, False)
    assert "equal answers" in session.why_over()


def test_a_choice_that_cannot_be_saved_is_not_taken(test_store):
    session = Session(test_store)
    session.take([pair(0)])
    test_store.file.unlink()
    with pytest.raises(InputError, match="Nothing was saved"):
        session.answer("left")
    assert (session.pair, test_store.choices) == (pair(0), {})


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_a_kill_just_after_a_choice_does_not_lose_it(test_store):
    script = (
        "import os, pathlib, sys\n"
        "from workbench.evaluation.blind_test.store import Choice, BlindTestStore\n"
        "BlindTestStore(pathlib.Path(sys.argv[1])).append(Choice.model_validate_json(sys.argv[2]))\n"
        "os.kill(os.getpid(), 9)"
    )
    choice = Choice(pair=pair(0), verdict="b").model_dump_json()
    assert (
        subprocess.run([sys.executable, "-c", script, test_store.file, choice]).returncode == -signal.SIGKILL
    )
    assert verdicts(test_store) == {0: "b"}


def test_a_write_cut_at_any_byte_costs_that_choice_alone(test_store):
    test_store.append(Choice(pair=pair(0), verdict="a"))
    before, line = (
        test_store.file.read_bytes(),
        Choice(pair=pair(1, "好"), verdict="b").model_dump_json().encode(),
    )
    for cut in range(len(line)):
        test_store.file.write_bytes(before + line[:cut])
        BlindTestStore(test_store.file).append(Choice(pair=pair(2), verdict="tie"))
        assert verdicts(test_store) == {0: "a", 2: "tie"}


def test_format_1_opens_even_after_an_editor_has_saved_it_and_a_newer_one_is_refused(test_store):
    for content in (FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n\r\n"), FORMAT_1.rstrip()):
        test_store.file.write_bytes(content.encode())
        assert verdicts(test_store) == {0: "b", 1: "a"}
    assert BlindTestStore(test_store.file).choices[1].pair.prompt == (Message("user", "Hi"),)
    other = BlindTestStore.create(test_store.setup)
    other.file.write_text('{"format": 2, "contestants": []}\n')
    opened, (unreadable,) = saved_blind_tests()
    assert [each.file for each in opened] == [test_store.file]
    assert "newer RL Workbench" in unreadable


def test_no_damage_makes_the_reader_raise_anything_but_a_refusal(test_store):
    outcomes = set()
    for content in mutants(FORMAT_1.encode(), 1500):
        test_store.file.write_bytes(content)
        try:
            Tally.of(BlindTestStore(test_store.file).choices.values()).verdict()
            outcomes.add("opened")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}


def test_the_win_rate_counts_a_tie_as_half_and_a_skip_not_at_all():
    assert tally(a=2, b=5, tie=3, skip=4).win_rate == 0.65
    expected = stats.binomtest(15, 20).proportion_ci(method="wilson")
    assert tally(a=5, b=15).interval == pytest.approx(tuple(expected))
    assert [each.winner for each in (tally(5, 15), tally(15, 5), tally(6, 14), tally())] == [
        "b",
        "a",
        None,
        None,
    ]


@pytest.mark.parametrize("chances", [(0.5, 0.5, 0), (0.2, 0.8, 0), (0.2, 0.5, 0.3), (0.05, 0.35, 0.6)])
def test_the_interval_holds_the_true_rate_about_95_times_in_100_or_more(chances):
    truth, pairs = chances[1] + chances[2] / 2, 30
    counts = [(a, b, pairs - a - b) for a in range(pairs + 1) for b in range(pairs + 1 - a)]
    low, high = np.array([Tally(*each, 0, 0, 0, 0, 0).interval for each in counts]).T
    assert stats.multinomial(pairs, chances).pmf(counts)[(low <= truth) & (truth <= high)].sum() > 0.94


def test_a_leaning_to_a_side_or_to_length_is_pointed_out():
    (side,) = Tally.of(Choice(pair=pair(n), verdict=pair(n).left) for n in range(10)).biases()
    assert "left answer won 10 of 10" in side
    (length,) = tally(b=10).biases()
    assert "longer answer won 10 of 10" in length


def test_the_choices_become_a_dataset_that_later_choices_leave_alone(test_store, store):
    chat = (Message("system", "Be kind."), Message("user", "Hi"))
    pairs = [pair(0, prompt=chat), pair(1, a=" "), *map(pair, range(2, 8))]
    for each, verdict in zip(pairs, ["b", "b", "tie", "a", "b", "b", "skip", "b"], strict=True):
        with pytest.raises(InputError, match="at least 5 pairs"):
            experiment_on(store, test_store, "dpo", test_store.setup.a)
        test_store.append(Choice(pair=each, verdict=verdict))
    experiment = experiment_on(store, test_store, "dpo", test_store.setup.a)
    test_store.append(Choice(pair=pair(8), verdict="a"))
    assert (
        experiment_on(store, test_store, "reward-model", test_store.setup.a).task.dataset
        != experiment.task.dataset
    )
    rows, left_out = load_rows(DataSource(experiment.task.dataset, "preference"))
    assert (len(rows), left_out) == (5, [])
    assert [(row.prompt, row.chosen) for row in rows[:2]] == [(chat, "better one"), ("Question 3", "plain")]
    assert json.loads(test_store.file.read_text().splitlines()[0])["format"] == 1


def test_one_model_at_temperature_0_is_refused(store):
    with pytest.raises(InputError, match="temperature 0"):
        set_up(store, ChatModel("starter"), ChatModel("starter"), "", 0, 10)
