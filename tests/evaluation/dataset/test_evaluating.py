"""`workbench evaluate MODEL... --dataset`, on tiny random models."""

import csv
import json
import shutil
import sys
from itertools import count
from pathlib import Path

import pandas
import pytest
from transformers import AutoModelForCausalLM, AutoTokenizer

from tests.support.tiny_models import PAIRS
from workbench import api
from workbench.evaluation.dataset.planning import make_plan
from workbench.evaluation.dataset.request import read_request
from workbench.evaluation.dataset.store import saved_evaluations
from workbench.models.sources import silent
from workbench.runs.checkpoints.dataset_scores import dataset_scores
from workbench.system import code_guard

SUMS = [{"question": f"What is {n} plus 1?", "answer": str(n + 1)} for n in range(12)]
ODD_LENGTH = "def f(response): return {'score': len(response) % 2, 'correct': len(response) % 2}"
_modules = count()


@pytest.fixture(autouse=True)
def own_evaluations(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))


@pytest.fixture
def function(tmp_path):
    """Writes a reward's source, and returns its name. A second call edits the same file."""
    file = tmp_path / f"evaluated_{next(_modules)}.py"

    def write(source):
        file.write_text(source)
        sys.modules.pop(file.stem, None)  # A command is a process of its own.
        shutil.rmtree(tmp_path / "__pycache__", ignore_errors=True)
        return f"{file}:f"

    return write


@pytest.fixture
def evaluate(workbench, tmp_path):
    """Gives the JSON, the rows of the CSV file and what was said."""

    def evaluate(*arguments, **settings):
        changes = [f"--set={key}={value}" for key, value in ({"max_new_tokens": 4} | settings).items()]
        status, out, said = workbench(
            "evaluate", *arguments, *changes, "--rows", tmp_path / "out.csv", "--json"
        )
        assert status == 0, said
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return json.loads(out), list(csv.DictReader(file)), said

    return evaluate


def test_two_models_give_transformers_greedy_text_and_are_compared_row_by_row(
    evaluate, make_tiny_model, tiny_gpt2, write_rows, function
):
    models, verdicts = [tiny_gpt2, make_tiny_model("llama")], []
    given = ("--dataset", write_rows(SUMS), "--reward", function(ODD_LENGTH))
    result, rows, _ = evaluate(*models, *given, verify_cut_off="true")
    for letter, folder in zip("ab", models, strict=True):
        tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder)
        prompts = [tokenizer(row["question"], return_tensors="pt").input_ids for row in SUMS]
        outputs = [model.generate(ids, max_new_tokens=4)[0, ids.shape[1] :] for ids in prompts]
        texts = tokenizer.batch_decode(outputs, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        verdicts.append([len(text) % 2 for text in texts])
        assert [float(row[f"{letter}_score"]) for row in rows] == verdicts[-1]
    assert [(each["name"], each["score"]) for each in result["models"]] == [
        (str(folder), pytest.approx(sum(own) / 12)) for folder, own in zip(models, verdicts, strict=True)
    ]
    (difference,), pairs = result["differences"], list(zip(*verdicts, strict=True))
    assert (difference["fixed"], difference["broken"]) == (pairs.count((0, 1)), pairs.count((1, 0))) != (0, 0)
    assert difference["difference"] == pytest.approx((difference["fixed"] - difference["broken"]) / 12)
    assert [row["b_change"] for row in rows].count("fixed") == difference["fixed"]


def test_a_cut_off_response_is_no_answer_and_is_named(evaluate, tiny_gpt2, write_rows, function):
    says_anything = function("def f(response): return {'score': bool(response), 'correct': bool(response)}")
    given = (tiny_gpt2, "--dataset", write_rows(SUMS[:3]), "--reward", says_anything)
    result, _, said = evaluate(*given)
    assert (result["models"][0]["score"], result["models"][0]["cut_off_rows"]) == (0, [1, 2, 3])
    assert "3 of 3 responses were cut off (rows 1, 2, 3). They count as no answer" in said
    assert evaluate(*given, verify_cut_off="true")[0]["models"][0]["score"] == 1


def test_rows_that_cannot_be_read_checked_or_asked_are_named(evaluate, tiny_gpt2, write_rows):
    odd = [{"question": "Who?", "answer": "Ann"}, {"question": "7" * 600, "answer": "7"}, SUMS[0]]
    Path(file := write_rows(SUMS[:2] + odd)).write_text(Path(file).read_text() + '\n{"question": ')
    result, rows, said = evaluate(tiny_gpt2, "--dataset", file, "--reward", "numeric")
    assert [row["row"] for row in rows] == ["1", "2"] and "left out for every model: 4" in said
    causes = {each["row"]: each["cause"] for each in result["left_out"]}
    assert list(causes) == [3, 4, 5, 6]
    assert "not one number" in causes[3] and "600 tokens" in causes[4] and "duplicate" in causes[5]


def test_a_row_that_brings_its_score_is_left_out(evaluate, tiny_gpt2, write_rows):
    rows = [SUMS[0] | {"data_source": "gsm8k"}, SUMS[1] | {"data_source": "gsm8k", "score": 1}]
    result, _, _ = evaluate(tiny_gpt2, "--dataset", write_rows(rows), "--reward", "by-source")
    assert (result["models"][0]["score"], [each["row"] for each in result["left_out"]]) == (0, [2])


def test_a_failed_scoring_is_no_score_and_is_retried_next_time(
    evaluate, tiny_gpt2, write_rows, function, tmp_path
):
    mended = tmp_path / "mended"
    source = f"import os\ndef f(prompt): return 2 / ('5' not in prompt or os.path.exists({str(mended)!r}))"
    given = (tiny_gpt2, "--dataset", write_rows(SUMS), "--reward", function(source))
    result, rows, said = evaluate(*given)
    assert (result["rows"], result["models"][0]["score"], result["models"][0]["failed_rows"]) == (11, 2, [6])
    assert rows[5]["a_score"] == "" and "ZeroDivisionError" in said
    mended.touch()
    result, _, said = evaluate(*given)
    assert result["rows"] == 12 and "11 of the 12 responses come from the saved evaluation" in said


def test_an_interrupted_evaluation_goes_on_to_the_same_result(
    workbench, evaluate, tiny_gpt2, write_rows, function
):
    source = (
        "calls = []\ndef f(response):\n    calls.append(1)\n    if len(calls) == 20: raise KeyboardInterrupt"
    )
    reward = function(source + "\n    return len(response)")
    given = (tiny_gpt2, "--dataset", write_rows(SUMS), "--reward", reward, "--set", "samples=3")
    assert workbench("evaluate", *given, "--set", "max_new_tokens=4")[0] == 130
    ((saved, _),) = saved_evaluations()
    with (saved.folder / "answers.jsonl").open("a") as file:
        file.write('{"model":0,"row":')
    resumed, rows, _ = evaluate(*given)
    assert len(sys.modules[Path(reward[:-2]).stem].calls) == 20 + (36 - 16)
    assert (resumed, rows) == evaluate(*given, "--fresh")[:2]
    assert len({row["a_response"] for row in rows}) > 30


def test_nothing_is_reused_once_the_model_the_data_the_reward_or_a_setting_has_changed(
    evaluate, make_tiny_model, write_rows, function, tmp_path
):
    model, helper = make_tiny_model(), tmp_path / "evaluated_helper.py"
    source = "from evaluated_helper import WORTH\ndef f(response): return WORTH"
    helper.write_text("WORTH = 1")
    given = (model, "--dataset", write_rows(SUMS[:2]), "--reward", function(source))
    paths = [evaluate(*given)[0]["path"]]
    assert "come from the saved evaluation" in evaluate(*given)[2]

    def edit_helper():
        helper.write_text("WORTH = 22")
        del sys.modules[helper.stem]
        function(source)

    for change in (
        lambda: write_rows([SUMS[0], SUMS[1] | {"answer": "9"}]),
        edit_helper,
        lambda: function(source + " + 1"),
        lambda: shutil.copytree(make_tiny_model("llama"), model, dirs_exist_ok=True),
    ):
        change()
        paths.append((result := evaluate(*given)[0])["path"])
    paths += [evaluate(*given, **change)[0]["path"] for change in ({"temperature": 1}, {"weight": 2})]
    assert len(set(paths)) == 7 and result["models"][0]["score"] == 23


def test_a_folders_test_split_is_used_and_said(evaluate, tiny_gpt2, write_rows, tmp_path):
    (tmp_path / "set").mkdir()
    for name, rows in {"train": [*SUMS[:6], {}], "validation": SUMS[6:9], "test": SUMS[9:]}.items():
        write_rows(rows, f"set/{name}.jsonl")
    result, rows, said = evaluate(tiny_gpt2, "--dataset", tmp_path / "set")
    assert [row["expected"] for row in rows] == ["10", "11", "12"] and not result["left_out"]
    assert "own test split is used: 3 of its 12 rows" in said and "the reward is numeric" in said


def test_a_run_is_compared_with_its_start_and_rows_from_any_stage_of_its_training_are_named(
    evaluate, tune, tiny_gpt2, write_rows
):
    first = tune(
        "sft", {"task.dataset": write_rows([{"prompt": s["question"], "completion": "2"} for s in SUMS])}
    )
    run = tune("dpo", {"task.model": first.id, "training.lora": True})
    _, held_out, _ = evaluate(f"{run.id}@start", run.id, "--reward", "length")
    prompts = [*(row["question"].upper() for row in SUMS), *(row["prompt"] for row in PAIRS), "Something new"]
    given = (
        "--dataset",
        write_rows([{"prompt": each} for each in prompts], "test.jsonl"),
        "--reward",
        "length",
    )
    last = run.checkpoints().find()
    result, rows, said = evaluate(tiny_gpt2, f"{run.id}@start", first.id, last.path, *given)
    base, start, parent, own = result["models"]
    assert [len(each["trained_rows"]) for each in (base, start, own)] == [0, 9, 9 + 18 - len(held_out)]
    assert start["score"] == parent["score"] and "D: 23 of the 31 rows were in its training data" in said
    assert {row["prompt"] for row in held_out} <= {row["prompt"] for row in rows if row["d_trained"] == "0"}
    assert [(each.rows, each.dataset) for each in dataset_scores(last.path)][-1] == (31, "test.jsonl")
    assert evaluate(run.id, *given, skip_trained_rows="true")[0]["rows"] == 8


def test_a_runs_system_prompt_and_tools_are_given_to_its_starting_model_and_to_no_other(
    tune, make_tiny_model, tiny_gpt2, write_rows, store
):
    run = tune("sft", {"task.system_prompt": "Be kind.", "algorithm.described_tools": ["calculator"]})
    models = [str(tiny_gpt2), f"{run.id}@start", run.id, str(make_tiny_model())]

    def asked(**changes):
        plan = make_plan(store, read_request(models, write_rows(SUMS), "numeric", changes), silent)
        texts = [each.candidate.renderer.decode(each.starts[0].prompt) for each in plan.models]
        return texts, [bool(each.tools) for each in plan.models], " ".join(plan.header.warnings)

    texts, has_tools, warnings = asked()
    assert texts[0] == texts[1] == texts[2] and "Be kind." in texts[0] and "calculator" in texts[0]
    assert (texts[3], has_tools) == (SUMS[0]["question"], [True] * 3 + [False]) and "of D differ" in warnings
    texts, _, warnings = asked(system_prompt="Be quick.", tools=[])
    assert set(texts) == {f"Be quick.\n\n{SUMS[0]['question']}"} and not warnings


@pytest.mark.slow
def test_a_four_bit_run_that_has_learnt_nothing_ties_with_its_start_in_either_precision(
    evaluate, tune, make_tiny_model, write_rows
):
    changes = {"task.model": str(base := make_tiny_model("llama")), "algorithm.learning_rate": 1e-12}
    run = tune("sft", changes | {"training.lora": True, "training.load_in_4bit": True})
    given = (base, f"{run.id}@start", run.id, "--dataset", write_rows(SUMS), "--reward", "length")
    for precision in ("fp32", "bf16"):
        _, rows, said = evaluate(*given, precision=precision)
        whole, start, trained = ([row[f"{letter}_response"] for row in rows] for letter in "abc")
        assert whole != start == trained and "B is held in four bits" in said


def test_a_reward_that_fails_on_every_response_stops_the_evaluation_early(
    workbench, tiny_gpt2, write_rows, function
):
    given = ("--dataset", write_rows(SUMS), "--reward", function("def f(response): return 'good'"))
    status, out, said = workbench("evaluate", tiny_gpt2, tiny_gpt2, *given, "--set", "max_new_tokens=1")
    assert (status, out) == (2, "") and "failed for 8 responses" in said and "returned 'good'" in said


def test_a_strangers_reward_needs_consent_but_its_weights_do_not(
    workbench, evaluate, tune, write_rows, function, tmp_path
):
    reward = function(f"open({str(marker := tmp_path / 'ran')!r}, 'w')\n{ODD_LENGTH}")
    run = tune("sft", {"task.reward": reward})
    copy, dataset = shutil.copytree(run.path, tmp_path / "theirs" / run.id), write_rows(SUMS[:2])
    marker.unlink(missing_ok=True)
    function(Path(reward[:-2]).read_text())
    code_guard.forget()
    status, _, said = workbench("evaluate", copy, "--dataset", dataset)
    assert status == 2 and "--trust-code" in said
    with pytest.raises(api.InputError, match="not started here"):
        api.evaluate(copy, dataset)
    evaluate(copy, "--dataset", dataset, "--reward", "numeric")
    assert not marker.exists()
    evaluate(copy, "--dataset", dataset, "--trust-code")
    assert marker.exists()


def test_the_csv_keeps_text_as_text_and_never_replaces_an_input(workbench, evaluate, tiny_gpt2, tmp_path):
    (tmp_path / "set").mkdir()
    (file := tmp_path / "set" / "a.csv").write_text(
        content := 'question,answer\n"=1+1, ""so""\n好",-2\n', "utf-8"
    )
    _, (row,), _ = evaluate(tiny_gpt2, "--dataset", file, "--reward", "numeric")
    assert (row["prompt"], row["expected"]) == ('\'=1+1, "so"\n好', "'-2")
    for dataset, rows in ((file, file), (file.parent, file.with_name("test.csv")), (file, tmp_path / "a.py")):
        assert workbench("evaluate", tiny_gpt2, "--dataset", dataset, "--rows", rows)[0] == 2
    assert [each.read_text("utf-8") for each in file.parent.iterdir()] == [content]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "sample=2"], "Did you mean 'samples'?"),
        (["--set", "samples=2", "--set", "temperature=0"], "temperature: At temperature 0"),
        (["--set", "match=f1"], "Name the reward too"),
        (["--reward", "qa", "--set", "match=f2"], "match: 'f2' is not one of the choices"),
        (["--reward", "length"], "Name a dataset"),
        (["--reward", "qa", "--dataset", "absent.jsonl"], "There is no file or folder"),
        (["--dataset", "starter-prompts"], "No reward is named"),
    ],
)
def test_bad_input_is_refused_with_its_cure(workbench, tiny_gpt2, arguments, message):
    status, out, said = workbench("evaluate", tiny_gpt2, *arguments)
    assert (status, out) == (2, "") and message in said


@pytest.mark.slow
def test_the_api_evaluates_in_a_process_of_its_own(evaluate, tiny_gpt2, write_rows, store, tmp_path):
    dataset, changes = write_rows(SUMS), {"max_new_tokens": 4, "target_length": 9}
    with pytest.warns(UserWarning, match="cut off"):
        found = api.evaluate([tiny_gpt2] * 2, dataset, "length", changes, store.folder)
    found.write_rows(tmp_path / "api.csv")
    result, _, _ = evaluate(
        tiny_gpt2, tiny_gpt2, "--dataset", dataset, "--reward", "length", "--fresh", **changes
    )
    assert found.as_json() == result and found.differences[0]["interval"] == [0, 0]
    mean = pandas.DataFrame(found.rows).a_score.mean()
    assert list(pandas.DataFrame(found.models).score) == pytest.approx([mean] * 2)
    assert (tmp_path / "api.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()
    with pytest.raises(api.InputError, match="no file or folder"):
        api.evaluate(tiny_gpt2, "absent.jsonl", "qa")
