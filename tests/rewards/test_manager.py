import json
import os

import pytest

from tests.support.mutations import mutants
from workbench.experiment.language import rewards as reward_settings
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.loading import check_reward, load_reward
from workbench.rewards.manager import examined
from workbench.rewards.scores import Attempt, mean_parts
from workbench.rewards.scoring.batch import score_responses
from workbench.rewards.scoring.responses import read_responses
from workbench.system.errors import InputError

MIXED = [
    Attempt("", "So 4.", {"data_source": "openai/gsm8k", "ground_truth": "#### 4"}),
    Attempt("", "Rome", {"data_source": "2WikiMultihopQA", "reward_model": {"ground_truth": ["Paris"]}}),
    Attempt("", "Anything", {"data_source": "unheard-of", "rm_scores": [0, 0.25, 0.5]}),
    Attempt("", "So 5.", {"data_source": "openai/gsm8k", "ground_truth": "#### 4"}),
]


def manager(**settings):
    return [RewardPart(kind="by-source", **settings)]


def test_each_source_picks_its_scorer_and_a_given_score_passes_through(store):
    check_reward(manager(), store, *MIXED)
    scores = load_reward(manager(), store)(MIXED)
    assert [(each.total, each.correct) for each in scores] == [
        (1, True),
        (0, False),
        (0.75, None),
        (0, False),
    ]
    curves = mean_parts(scores, "")
    assert (curves["by-source/format"], curves["by-source/answer"]) == (1, pytest.approx(1 / 3))
    assert curves["by-source/source/openai/gsm8k"] == 0.5
    assert examined(manager(examine=1), scores) == [0, 1, 2]


def test_other_sources_go_to_the_users_function_in_either_convention(store, tmp_path):
    (file := tmp_path / "by_source_rewards.py").write_text(
        "def ours(source, response, ground_truth, extra):\n"
        "    return {'score': len(source) + extra['bonus'], 'correct': response == ground_truth}\n"
        "def verl(data_source, solution_str, ground_truth, extra_info=None):\n"
        "    return ours(data_source, solution_str, ground_truth, extra_info)\n"
    )
    attempt = Attempt("", "yes", {"set": "mine", "answer": "yes", "bonus": 0.5})
    for name in ("ours", "verl"):
        (score,) = load_reward(manager(source_column="set", function=f"{file}:{name}"), store)([attempt])
        assert (score.total, score.correct, score.source) == (4.5, True, "mine")


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ({"data_source": "gsm9k", "answer": 1}, "source 'gsm9k'. Did you mean 'gsm8k'"),
        ({"answer": 1}, "no 'data_source'"),
        ({"data_source": "musique"}, "no gold answer"),
        ({"data_source": "gsm8k", "answer": "Paris"}, "not one number"),
        ({"data_source": "gsm8k", "answer": "2,5"}, "not one number"),
        ({"data_source": "gsm8k", "answer": r"\sqrt{2}"}, "not one number"),
        ({"score": "high"}, "not a finite number"),
    ],
)
def test_any_row_that_cannot_be_scored_is_refused_before_training(store, extra, words):
    with pytest.raises(InputError, match=f"'Last one'.*{words}"):
        check_reward(manager(), store, *MIXED, Attempt("Last one", "", extra))


def test_rows_that_all_have_scores_could_teach_nothing(store):
    with pytest.raises(InputError, match="nothing would be learnt"):
        check_reward(manager(), store, MIXED[2])


@pytest.mark.parametrize("algorithm", ["ppo", "grpo"])
def test_the_manager_trains_and_each_part_and_source_has_a_curve(train, tmp_path, algorithm):
    rows = [
        {"prompt": f"What is {number}?", "data_source": source, "ground_truth": str(number)}
        for number in range(10)
        for source in ("gsm8k", "hotpotqa")
    ]
    (file := tmp_path / "mixed.json").write_text(
        json.dumps([row | {"prompt": f"{n}. {row['prompt']}"} for n, row in enumerate(rows)])
    )
    task = {"kind": "language", "model": "starter-searcher", "dataset": str(file), "reward": "by-source"}
    settings = {"name": algorithm, "batch_size": 32, "max_new_tokens": 4}
    (run,) = train({"task": task, "algorithm": settings, "training": {"steps": 2}})
    parts = ("format", "answer", "source/gsm8k", "source/hotpotqa")
    assert {"eval/accuracy", *(f"reward/by-source/{part}" for part in parts)} <= run.curves().keys()
    assert {sample.source for sample in run.samples()} <= {"gsm8k", "hotpotqa"} and run.samples()[0].note


@pytest.mark.parametrize(
    ("reward", "gold", "right", "totals"),
    [
        ("gsm8k", {"ground_truth": 7}, "#### 7", [1, 0, 0]),
        ("qa", {"ground_truth": ["Oslo", "Paris"]}, "paris.", [1, 0, 0]),
        ("agent", {"ground_truth": "Paris"}, "<think>So</think><answer>Paris</answer>", [0.5, -1, -1]),
        ("code", {"tests": ["assert f() == 1"]}, "def f(): return 1", [1, -1, -1]),
    ],
)
def test_score_prints_a_line_for_each_row(score_file, reward, gold, right, totals):
    from workbench.sandbox.isolation import detect_isolation

    if reward == "code" and not detect_isolation().is_allowed:
        pytest.skip("this machine has no sandbox")
    status, lines, said = score_file([{"response": each} | gold for each in (right, "", None)], reward)
    assert (status, [line["score"] for line in lines]) == (0, totals)
    assert [line["correct"] for line in lines] == [True, False, False] and "33.3% correct" in said


def test_a_row_that_cannot_be_scored_keeps_its_line_and_sets_the_exit_status(score_file):
    rows = '{"response": "1", "answer": 1}\n{broken\n{"response": "2"}\n{"response": "3", "answer": 3}\n'
    status, lines, said = score_file(rows, "gsm8k")
    assert (status, [line["score"] for line in lines]) == (2, [1, None, None, 1])
    assert "Row 2: It is not valid JSON" in said and "no gold answer" in lines[2]["error"]


@pytest.mark.parametrize(
    ("rows", "arguments", "words"),
    [
        ([{"reply": "1", "answer": 1}], ["gsm8k"], "no column 'response'"),
        ([{"response": "1"}], ["qa"], "no gold answer"),
        ([], ["qa"], "no rows"),
        ([{"response": "1"}], ["gsm"], "Did you mean 'gsm8k'"),
        ([{"response": "1"}], ["qa", "--set", "match=f2"], "match: 'f2' is not one of the choices"),
    ],
)
def test_score_refuses_what_it_cannot_use(score_file, rows, arguments, words):
    status, lines, said = score_file(rows, *arguments)
    assert (status, lines) == (2, []) and words in said


def test_score_reads_a_spreadsheet_a_nested_column_and_a_conversation(score_file):
    table = 'Response;Ground truth\nNew York City;"[""New York"", ""NY""]"\n'
    assert score_file(table, "qa", "--set", "match=f1", name="a.csv")[1][0]["score"] == 0.8
    assert score_file([{"model": {"text": "7"}, "answer": 7}], "gsm8k", "--column", "model.text")[1][0][
        "correct"
    ]
    turns = [{"role": "user", "content": "3?"}, {"role": "assistant", "content": "7"}]
    assert score_file([{"response": turns, "answer": 7}], "gsm8k")[1][0]["correct"]


def test_a_sheets_total_is_not_scored_as_a_response(score_file):
    _, lines, said = score_file(
        "question,response,answer\nHow many?,7,7\nTotal,,7\n", "numeric", name="a.csv"
    )
    assert [line["score"] for line in lines] == [1, None] and "Row 3: It is a total" in said


def test_a_named_column_is_its_own_gold_answer_only_where_there_is_no_other(score_file):
    rows = [{"answer": "#### 7"}, {"answer": "#### 7", "target": 8}]
    assert [line["correct"] for line in score_file(rows, "gsm8k", "--column", "answer")[1]] == [True, False]


def test_score_takes_an_experiments_whole_reward(score_file, tmp_path):
    (file := tmp_path / "a.toml").write_text(
        '[task]\nkind = "language"\nreward = [{kind = "gsm8k", weight = 2}, {target_length = 4}]\n'
        '[algorithm]\nname = "grpo"\n'
    )
    assert score_file([{"response": "17", "answer": 17}], str(file))[1][0]["score"] == 2.5


def test_an_installed_reward_goes_by_its_name_and_its_printing_stays_off_stdout(
    score_file, tmp_path, monkeypatch
):
    (tmp_path / "chatty_reward.py").write_text(
        "def f(response):\n    print('hi')\n    return len(response)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(reward_settings, "installed", lambda group: {"Chatty_v2": "chatty_reward:f"})
    for written in ("Chatty_v2", {"kind": "Chatty_v2"}, {"function": "Chatty_v2"}):
        assert RewardPart.model_validate(written) == RewardPart(kind="function", function="chatty_reward:f")
    _, (line,), said = score_file([{"response": "abc"}], "Chatty_v2")
    assert line["score"] == 3 and "hi" in said


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_a_damaged_file_of_responses_is_scored_or_refused(store, tmp_path, name):
    whole = {
        "a.jsonl": b'{"response": "7", "data_source": "gsm8k", "answer": ["7"], "prompt": "A"}\n',
        "a.csv": b'response,data_source,ground_truth\n"<answer>a</answer>",nq,"[""a""]"\n',
    }[name] * 2
    reward, seen = load_reward(manager(), store), set()
    for content in mutants(whole, 200 * int(os.environ.get("WORKBENCH_FUZZ_EFFORT", "1"))):
        (tmp_path / name).write_bytes(content)
        try:
            for batch in score_responses(reward, read_responses(str(tmp_path / name))):
                seen |= {"unscored" if each.score is None else "scored" for each in batch}
        except InputError:
            seen.add("refused")
    assert seen == {"scored", "unscored", "refused"}
