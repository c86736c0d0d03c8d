import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.data.loading import load_rows
from workbench.data.source import DataSource
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.language.tools import Tool
from workbench.rewards.attempts import attempt_at
from workbench.rewards.functions import UserFunction
from workbench.rewards.scores import Attempt
from workbench.rewards.scoring.responses import typed_attempt
from workbench.rewards.tools.toolbox import load_tools
from workbench.system.errors import InputError


@pytest.fixture
def written(tmp_path):
    """`written(source)` is the name of its function `f`."""

    def write(source):
        file = tmp_path / f"mine_{abs(hash(tmp_path))}.py"
        file.write_text(f"import asyncio, re, signal, time\n{source}")
        return f"{file}:f"

    return write


def reward(name, **settings):
    return UserFunction(RewardPart(kind="function", function=name, **settings), "task.reward.0")


@pytest.mark.parametrize(
    "source",
    [
        "def f(response, answer): return answer in response",
        "def f(response, question, target): return target in response and question == '3+4?'",
        "def f(response, **more): return more['ground_truth'] in response",
        "async def f(response, ground_truth):\n await asyncio.sleep(0)\n return ground_truth in response",
        "def f(completions, answer, **kwargs): return [a in c for c, a in zip(completions, answer)]",
        "async def f(completions, **kwargs): return [a in c for c, a in zip(completions, kwargs['answer'])]",
        "def f(prompts, completions, completion_ids, trainer_state, log_metric, **kwargs):\n"
        " log_metric('step', trainer_state.global_step)\n"
        " return [1 if '7' in c[0]['content'] and prompts[0][-1]['role'] else None for c in completions]",
        "def f(data_source, solution_str, ground_truth, extra_info=None, score=1.0):\n"
        " return {'score': score * (ground_truth in solution_str), 'pred': solution_str}",
        "def f(data_sources, solution_strs, ground_truths, extra_infos):\n"
        " return [gold in text for text, gold in zip(solution_strs, ground_truths)]",
        "def f(response):\n signal.signal(2, signal.getsignal(2))  # main thread\n return '7' in response",
    ],
)
def test_a_function_in_any_style_scores_the_same_when_typed_from_a_file_and_in_training(
    written, score_file, tmp_path, source
):
    name, responses = written(source), ("It is 7", "No")
    row = {"question": "3+4?", "answer": "7", "score": 5}
    assert [line["score"] for line in score_file([row | {"response": r} for r in responses], name)[1]] == [
        1,
        0,
    ]
    (file := tmp_path / "rows.jsonl").write_text(json.dumps(row))
    rows = [load_rows(DataSource(str(file), kind))[0][0] for kind in ("prompt", "qa")]
    routes = [[attempt_at(row, response) for response in responses] for row in rows]
    routes.append([typed_attempt("3+4?", response, "7", "", "data_source") for response in responses])
    for attempts in routes:
        assert [score.total for score in reward(name)(attempts)] == [1, 0]


@pytest.mark.parametrize("gold", [27, "27", ["27"], "She has 3 * 9 = 27.\n#### 27"])
def test_ground_truth_is_the_final_answer_as_text(written, gold):
    function = reward(written("def f(ground_truth): return ground_truth == '27'"))
    assert function([Attempt("", "", {"answer": gold})])[0].total == 1


def test_verls_own_ground_truth_reaches_its_function_unchanged_and_acc_is_the_verdict(written):
    name = written("def f(solution_str, ground_truth): return dict(score=ground_truth['target'], acc=False)")
    (score,) = reward(name)([Attempt("", "", {"reward_model": {"ground_truth": {"target": 24}}})])
    assert (score.total, score.correct) == (24, False)


HANGING = [
    "def f(response):\n try: time.sleep(60)\n except Exception: return 0",
    "def f(response): re.match('(a+)+$', 'a' * 60 + 'b')",
    "async def f(response): await asyncio.sleep(60)",
]


@pytest.mark.parametrize("source", HANGING)
def test_a_function_that_hangs_is_named_once_and_ends_the_scoring(written, score_file, source):
    status, lines, said = score_file(
        [{"response": "a"}] * 500, written(source), "--set", "function_time_limit=0.2"
    )
    assert (status, lines) == (2, []) and "f did not return within its time limit of 0.2 seconds" in said


def test_the_time_limit_holds_off_the_main_thread(written):
    function = reward(written(HANGING[0]), function_time_limit=0.1)
    with ThreadPoolExecutor(1) as thread, pytest.raises(InputError, match="f did not return"):
        thread.submit(function, [Attempt("", "")]).result()


def test_a_tool_may_be_async_and_one_that_hangs_is_named(written):
    name = written("async def f(seconds: float):\n await asyncio.sleep(seconds)\n return 'awake'")
    toolbox = load_tools([Tool(kind="function", function=name, time_limit=0.5)])
    assert toolbox.respond("<tool_call>f: 0</tool_call>").output == "awake"
    with pytest.raises(InputError, match="The tool f did not return within"):
        toolbox.respond("<tool_call>f: 60</tool_call>")
