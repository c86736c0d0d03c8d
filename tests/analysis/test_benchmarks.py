"""What groups are called, and results over several tasks."""

import math

import pandas
import pytest

from tests.support.made_up_runs import make_runs
from tests.support.made_up_scores import benchmark, scoring
from workbench.analysis.comparison.benchmark import benchmark_of
from workbench.analysis.comparison.labels import numbered
from workbench.analysis.comparison.results import results_of
from workbench.analysis.exports.request import Request
from workbench.analysis.exports.results_table import as_latex
from workbench.analysis.reference_scores import known_scores
from workbench.runs.record import ReferenceScores

CART, ACROBOT, PENDULUM = "CartPole-v1", "Acrobot-v1", "Pendulum-v1"
RATE, DQN, ON_ACROBOT = "algorithm.learning_rate", {"algorithm.name": "dqn"}, {"task.env": ACROBOT}


def cohorts(store, groups, **choices):
    runs = [run for changes in groups for run in make_runs(store, changes)]
    return Request(runs, **choices).read().cohorts


@pytest.mark.parametrize(
    ("groups", "names"),
    [
        ([{}, DQN], ["PPO", "DQN"]),
        ([{"name": "CartPole with PPO"}, {"name": "CartPole with PPO"} | DQN], ["PPO", "DQN"]),
        ([{RATE: 0.1}, {RATE: 0.2}], ["Learning rate 0.1", "Learning rate 0.2"]),
        ([{RATE: 0.1}, {RATE: 0.2}, DQN], ["PPO (learning rate 0.1)", "PPO (learning rate 0.2)", "DQN"]),
        ([{"name": "Ours", RATE: 0.1}, {"name": "Theirs"}], ["Ours", "Theirs"]),
        (
            [{"name": "Pole with PPO"}, {"name": "Pole with PPO, cure 1", RATE: 0.1}],
            ["Pole with PPO", "Pole with PPO, cure 1"],
        ),
        ([{}, {}], ["PPO (#1)", "PPO (#2)"]),
        ([{}, ON_ACROBOT], [CART, ACROBOT]),
        ([{}, {"task.max_episode_steps": 9}], [f"{CART} (max_episode_steps {it})" for it in ("unset", 9)]),
    ],
)
def test_groups_are_named_by_what_differs(store, groups, names):
    assert [cohort.name for cohort in cohorts(store, groups)] == names


def test_a_tie_at_the_top_still_names_the_groups_that_the_best_beats(store):
    scores = {"ppo": [400, 410, 430], "a2c": [390, 405, 420], "trpo": [100, 380, 500], "dqn": [9, 10, 11]}
    comparison = Request(benchmark(store, {(name, CART): own for name, own in scores.items()})).read()
    assert comparison.verdicts[0].is_different is False
    assert comparison.lead_over_the_rest == "“PPO” is clearly better than “DQN”."


def test_a_name_says_so_if_more_differs_than_it_tells(store):
    other = {RATE: 0.1, "algorithm.gamma": 0.5, "algorithm.epochs": 1}
    assert all(cohort.name.endswith(", …") for cohort in cohorts(store, [{}, other]))
    assert numbered(["A", "A #2", "A"]) == ["A", "A #2", "A #3"]


@pytest.mark.parametrize(
    ("groups", "methods"),
    [
        ([{RATE: 0.1}, DQN, ON_ACROBOT | {RATE: 0.2}, ON_ACROBOT | DQN], ["PPO", "DQN"] * 2),
        ([{"name": "a"}, {"name": "b"} | DQN, ON_ACROBOT | {"name": "c"}], ["PPO", "b (DQN)", "PPO"]),
        (
            [task | {RATE: rate} for task in ({}, ON_ACROBOT) for rate in (0.1, 0.2)],
            ["PPO (learning rate 0.1)", "PPO (learning rate 0.2)"] * 2,
        ),
        (
            [
                {"name": "base on CartPole", RATE: 0.1},
                {"name": "big-cartpole", RATE: 0.5},
                ON_ACROBOT | {"name": "base on Acrobot", RATE: 0.2},
                ON_ACROBOT | {"name": "big-acrobot", RATE: 0.5},
            ],
            ["base", "big"] * 2,
        ),
    ],
)
def test_an_algorithm_is_one_row_and_one_colour_although_each_task_tunes_it(store, groups, methods):
    found = cohorts(store, groups)
    assert [cohort.method for cohort in found] == methods
    assert [cohort.colour for cohort in found] == [list(dict.fromkeys(methods)).index(it) for it in methods]


def test_each_task_is_normalised_by_what_is_known_of_it_and_says_how(store):
    cart, pendulum = known_scores(CART), known_scores(PENDULUM)
    halfway = (cart.random + 475) / 2
    runs = benchmark(store, {("ppo", CART): [475], ("a2c", CART): [halfway]})
    runs += benchmark(store, {("ppo", PENDULUM): [-200], ("a2c", PENDULUM): [pendulum.random]})
    runs += benchmark(store, {("ppo", "mine:Maze"): [7], ("a2c", "mine:Maze"): [3]})
    found = benchmark_of(Request(runs).read())
    assert {each.method: each.aggregates["mean"].value for each in found.overall} == pytest.approx(
        {"PPO": 1, "A2C": 0.5 / 3}
    )
    for sentence, ending in zip(
        found.scale_sentences,
        ["1 is solved (475).", "1 is the best run here (-200).", "worst run here (3) and 1 is the best (7)."],
        strict=True,
    ):
        assert sentence.endswith(ending)


def test_a_tasks_scale_does_not_depend_on_which_group_is_named_first(store):
    stacked = {"task.wrappers": [{"name": "FrameStackObservation", "stack_size": 3}]}
    runs = [*make_runs(store, stacked), *make_runs(store), *make_runs(store, ON_ACROBOT)]
    measured = ReferenceScores(solved=475, random=19, random_error=2)
    runs[0].write_record(runs[0].record().model_copy(update={"reference": measured}))
    zeros = [benchmark_of(Request(order).read()).scales[CART].zero for order in (runs, runs[::-1])]
    assert zeros == [known_scores(CART).random] * 2


def test_greek_letters_in_a_name_are_written_so_that_pdflatex_takes_them(store):
    groups = [{"algorithm.gae_lambda": 0.9}, {"algorithm.gae_lambda": 0.95}, DQN | {"name": "Δ ≥ −ε"}]
    runs = [run for changes in groups for run in make_runs(store, changes)]
    table = as_latex(benchmark_of(Request(runs).read()))
    assert r"PPO (GAE $\lambda$ 0.9) &" in table and r"$\Delta$ $\geq$ $-$$\varepsilon$ &" in table


def test_algorithms_are_pooled_only_over_tasks_that_all_of_them_have(store):
    scores = {(name, env): [-100, -200] for name in ("ppo", "a2c", "dqn") for env in (CART, ACROBOT)}
    found = benchmark_of(Request(benchmark(store, scores | {("ppo", PENDULUM): [-150]})).read())
    assert list(found.scales) == [CART, ACROBOT] and len(found.overall) == 3
    assert found.notes == ["The aggregates leave out Pendulum-v1, for lack of some runs."]


def test_a_lost_seed_counts_in_the_aggregates_and_a_task_of_equal_scores_is_named(store):
    scores = {("ppo", "a:A"): [1, 3, math.nan], ("ppo", "b:B"): [10, 20], ("ppo", "c:C"): [5, 5]}
    found = benchmark_of(Request(benchmark(store, scores)).read())
    assert found.overall[0].aggregates["mean"].value == pytest.approx((1 / 3 + 1 / 2) / 2)
    assert "c:C is not pooled: all its runs have the same score." in found.notes


def test_only_a_score_that_beats_every_other_by_a_verdict_is_marked_as_clear(store):
    scores = {("ppo", CART): [400, 401, 402], ("dqn", CART): [9, 10, 11]}
    scores |= {("ppo", ACROBOT): [-100, -300, -500], ("dqn", ACROBOT): [-90, -290, -490]}
    cells = benchmark_of(Request(benchmark(store, scores)).read()).cells
    assert {key: cell.is_clearly_best for key, cell in cells.items() if cell.is_best} == {
        ("PPO", CART): True,
        ("DQN", ACROBOT): False,
    }


def test_tasks_may_train_for_different_lengths_without_a_warning(store):
    runs = make_runs(store) + make_runs(store, ON_ACROBOT, points={900: {"eval/return": 1}})
    assert not Request(runs).read().warnings


def test_games_compare_over_seeds_and_pool_their_scores_as_they_are(store):
    runs = [
        run
        for game in ("tic-tac-toe", "connect-four")
        for rate, scores in ((0.01, [0.9, 0.91, 0.92]), (0.02, [0.1, 0.11, 0.12]))
        for run in scoring(
            store,
            scores,
            "eval/score",
            **{"task.kind": "game", "task.game": game, "algorithm.name": "alphazero", RATE: rate},
        )
    ]
    found = benchmark_of(Request(runs).read())
    assert [verdict.is_different for verdict in found.comparison.verdicts] == [True, True]
    assert [each.aggregates["mean"].value for each in found.overall] == pytest.approx([0.91, 0.11])


def test_the_results_are_tables_that_pandas_takes(store):
    scores = {(name, env): [n, n + 2] for n, name in enumerate(("ppo", "dqn")) for env in ("a:A", "b:B")}
    results = results_of(Request(benchmark(store, scores)).read())
    table = pandas.DataFrame(results.groups).pivot_table("score", "algorithm", "task")
    assert table.to_dict("index") == {"DQN": {"a:A": 2, "b:B": 2}, "PPO": {"a:A": 1, "b:B": 1}}
    tables = (results.runs, results.differences, results.aggregates, results.scales)
    assert [len(pandas.DataFrame(rows)) for rows in tables] == [8, 2, 8, 2]
    assert pandas.DataFrame(results.profiles).share.between(0, 1).all()
