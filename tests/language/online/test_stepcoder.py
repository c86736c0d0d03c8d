import json
from dataclasses import replace
from itertools import compress

import pytest

from tests.support.lessons import study
from tests.support.sandboxed import allow_programs
from workbench.analysis.statistics.difference import difference
from workbench.analysis.statistics.estimates import estimate
from workbench.data.rows import CodeRow
from workbench.experiment.language.online import PpoSettings
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.resuming import prepare_resume
from workbench.language.curricula.cccs import Cccs, check_solutions
from workbench.language.curricula.fgo import ExecutedLines
from workbench.language.episodes import Episode, Start
from workbench.models.rendering import Renderer
from workbench.models.starter import train_tokenizer
from workbench.rewards.attempts import attempt_at
from workbench.rewards.code.reward import CodeReward
from workbench.rewards.scores import Score
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.process import train_job

RULES = [f"    if x == {number}:\n        return x + {number}\n" for number in range(2, 7)]
SOLUTION = f"def f(x):\n{''.join(RULES)}    return x * 2\n"
PROBLEM = CodeRow("Write f(x).\n", ("assert f(2) == 4", "assert f(9) == 18"), SOLUTION)


@pytest.fixture(scope="module")
def renderer():
    return Renderer(train_tokenizer("starter-coder"))


@pytest.fixture
def cccs(renderer):
    def cccs(*rows, max_length=128):
        starts = [Start(row, renderer.prompt_ids(row.prompt)) for row in rows]
        settings = PpoSettings(max_new_tokens=48, curriculum="cccs", cccs_threshold=0.7, cccs_smoothing=0.5)
        return Cccs(starts, renderer, settings, 0, max_length)

    return cccs


def attempt(start, passed):
    return Episode(start, [], [], [], "", True, Score(0.0, correct=passed))


def test_a_start_moves_earlier_when_the_moving_pass_rate_crosses_the_threshold(cccs, renderer):
    curriculum, given, progress = cccs(PROBLEM), [], []
    # The rates are 0.5, 0.25, 0.625 and 0.8125; then, from 0 again, 0.5 and 0.75.
    for passed in (True, False, True, True, True, True, False):
        (start,) = curriculum.starts(0, 1)
        given.append(renderer.decode(start.given))
        progress.append(curriculum.observe([attempt(start, passed)])["cccs/progress"])
    four, two = (f"def f(x):\n{''.join(RULES[:count])}" for count in (4, 2))
    assert given == [four] * 4 + [two] * 2 + [""]
    assert progress == [0, 0, 0, 0.5, 0.5, 1, 1]


def test_each_problem_has_its_own_start_and_stale_attempts_do_not_count(cccs):
    other, plain = replace(PROBLEM, prompt="Other.\n"), CodeRow("Plain.\n", PROBLEM.tests, "f = abs")
    curriculum = cccs(PROBLEM, other, plain)
    metrics = curriculum.observe([attempt(start, start.row == PROBLEM) for start in curriculum.starts(0, 12)])
    stages = {start.row.prompt: start.stage for start in curriculum.starts(1, 3)}
    assert stages == {PROBLEM.prompt: 1, other.prompt: 2, plain.prompt: 0}
    assert (metrics["cccs/progress"], metrics["cccs/bare"], metrics["curriculum/success/2"]) == (
        0.25,
        1 / 3,
        0.5,
    )
    fork = cccs(other, PROBLEM)
    fork.restore(json.loads(json.dumps(curriculum.state())))
    assert {start.row.prompt: start.stage for start in fork.starts(0, 2)}.items() <= stages.items()


def test_a_start_that_leaves_no_room_is_passed_over_and_a_set_without_cuts_is_refused(cccs):
    assert cccs(PROBLEM, max_length=20).starts(0, 1)[0].given == ()
    with pytest.raises(InputError, match="nowhere to start"):
        check_solutions([replace(PROBLEM, completion="f = abs")], print)


@pytest.mark.parametrize(
    ("response", "left_out"),
    [
        (SOLUTION, "".join(f"        return x + {number}\n" for number in range(3, 7))),
        ("Né:\n```python\ndef f(x):\n    return 4\n\n    # é\n    y = 'é'\n```\nDone.", "    y = 'é'\n"),
        ("def f(x):\n    1 / 0\n    return 4", "    return 4"),
        ("def f(x):\n    return 4\n    if x = 1:", ""),
    ],
)
def test_fgo_leaves_out_just_the_lines_that_never_ran(renderer, response, left_out):
    allow_programs()
    tokens = renderer.response_ids(PROBLEM.prompt, response)
    (score,) = CodeReward(RewardPart(kind="code"))([attempt_at(PROBLEM, response)])
    mask = ExecutedLines(renderer)(Episode(Start(PROBLEM, []), tokens, [], [], response, True, score))
    assert renderer.decode(list(compress(tokens, (not kept for kept in mask)))) == left_out
    assert mask[-1]


@pytest.fixture(scope="module")
def half_learnt(tmp_path_factory):
    """An experiment on a model that gets its one solution right some of the time."""
    allow_programs()
    folder = tmp_path_factory.mktemp("stepcoder")
    rows = [{"prompt": f"Write f(x). {n}\n", "code": SOLUTION, "test_list": PROBLEM.tests} for n in range(10)]
    (folder / "problems.jsonl").write_text("\n".join(map(json.dumps, rows)))
    task = {"model": "starter-coder", "dataset": str(folder / "problems.jsonl"), "reward": "code"}
    sft = {"name": "sft", "learning_rate": 1e-2, "batch_size": 2}
    experiment = validate({"task": task, "algorithm": sft, "training": {"steps": 70, "eval_every": 0}})
    (run,) = create_runs(RunStore(folder / "runs"), [experiment], [0])
    train_job([run])
    assert run.record().status == "finished", run.log_tail()
    algorithm = {"name": "ppo", "batch_size": 8, "max_length": 128, "max_new_tokens": 64}
    return {"task": task | {"model": str(run.checkpoints().find().path)}, "algorithm": algorithm}


def test_stepcoder_logs_its_curves_and_resumes_exactly(train, half_learnt):
    methods = {"algorithm.curriculum": "cccs", "algorithm.fgo": True}
    (whole,), (halted,) = (train(half_learnt, methods | {"training.steps": steps}) for steps in (6, 3))
    train_job(prepare_resume([halted], {"training.steps": 6}))
    curves, resumed = whole.curves(), halted.curves()
    for name in ("cccs/progress", "curriculum/given_tokens", "fgo/masked", "reward/mean", "loss/total"):
        assert list(resumed[name].values) == list(curves[name].values), name
    assert 0 < curves["cccs/progress"].values[2] < curves["cccs/progress"].values[5]
    assert curves["fgo/masked"].values.max() > 0 and "eval/accuracy" in curves
    shares = [
        curves[f"reward/code/{name}"].values
        for name in ("passed", "failed", "runtime-error", "compile-error")
    ]
    assert sum(shares) == pytest.approx(1)
    levels = zip(shares, (1, -0.3, -0.6, -1), strict=True)
    assert curves["reward/mean"].values == pytest.approx(sum(share * level for share, level in levels))


def test_the_code_reward_serves_grpo(train, half_learnt):
    (run,) = train(half_learnt, {"algorithm.name": "grpo", "algorithm.group_size": 4, "training.steps": 2})
    assert {"reward/code/passed", "reward/code/compile-error", "eval/accuracy"} <= run.curves().keys()


@pytest.mark.slow
def test_the_preset_beats_its_sft_start_and_the_lesson_shows_what_it_says(store):
    allow_programs()
    check_lesson(study(store, "stepcoder"))


def check_lesson(variants):
    curves = {
        label: [run.curves()["eval/accuracy"].values for run in runs] for label, runs in variants.items()
    }
    finals = {label: [float(curve[-1]) for curve in seeds] for label, seeds in curves.items()}
    finals["start"] = [float(curve[0]) for curve in curves["CCCS and FGO"]]
    for label, scores in finals.items():
        print(f"\n{label}: {scores}\n{estimate(scores)}\n{difference(scores, finals['Plain PPO'])}")
    print(f"What FGO adds to CCCS: {difference(finals['CCCS and FGO'], finals['CCCS alone'])}")
    both, cccs, fgo, plain, sft, start = finals.values()
    assert min(*both, *cccs, *sft) > 0.8 and max(*fgo, *plain, *start) < 0.2
    assert both == pytest.approx(cccs, abs=0.1)
    assert all(run.curves()["reward/code/passed"].values.mean() < 0.1 for run in variants["Plain PPO"])
    for imitated, explored in zip(curves["SFT on the solutions"], curves["CCCS and FGO"], strict=True):
        assert (imitated > 0.8).argmax() < (explored > 0.8).argmax()
