import json

from tests.support.made_up_runs import make_runs
from tests.support.queueing import lay_out_sweep, play_out
from workbench.jobs.sweeps.chart_data import cell_merit, heat_map
from workbench.jobs.sweeps.folder import Dimension, SweepFolder, SweepLog, Trial
from workbench.jobs.sweeps.results import merits, outcomes_of, records_on_disk
from workbench.jobs.sweeps.wording import describe_bests

ENV = Dimension(key="task.env", label="Environment", values=["CartPole-v1", "Acrobot-v1"])
GAMMA = Dimension(key="algorithm.gamma", label="Discount", values=[0.9, 0.99])


def sweep(store, scores, seeds=(0,), **metrics):
    """`scores` are by environment and gamma."""
    trials = []
    for (env, gamma), score in scores.items():
        values = {ENV.key: env, GAMMA.key: gamma}
        runs = make_runs(store, values, seeds, {30: {"eval/return": score} | metrics})
        trials.append(Trial(values=values, runs=[run.id for run in runs]))
    log = SweepLog(
        created=0,
        title="Sweep",
        method="grid",
        metric="eval/return",
        higher_is_better=True,
        dimensions=[ENV, GAMMA],
        seeds=list(seeds),
        planned=len(trials),
        runs_per_trial=len(seeds),
        trials=trials,
        is_complete=True,
    )
    (folder := SweepFolder(store, "made-up")).path.mkdir(parents=True)
    folder.write(log)
    return outcomes_of(log, records_on_disk(folder))


def test_trials_are_ranked_and_coloured_only_within_their_task(store, workbench):
    scores = {("CartPole-v1", 0.9): 500, ("CartPole-v1", 0.99): 20}
    outcomes = sweep(store, scores | {("Acrobot-v1", 0.9): -400, ("Acrobot-v1", 0.99): -90})
    shown = json.loads(workbench("sweep", "--show", "last", "--json")[1])
    assert shown["best"] is None and [each["trial"] for each in shown["best_by_task"]] == [1, 4]
    assert (found := merits(outcomes, True)) == {1: 1, 2: 0, 3: 0, 4: 1}
    assert [cell_merit(cell, found) for cell in heat_map(outcomes, GAMMA, None).cells.values()] == [0.5, 0.5]
    last = workbench("sweep", "--show", "last")[1].splitlines()[-1]
    assert last.startswith("Acrobot-v1: Best is trial 4, with Discount 0.99. ")


def test_an_algorithm_is_shown_by_its_title(store):
    folder = lay_out_sweep(store, {"algorithm.name": ["ppo", "dqn"]})
    play_out(folder, lambda values, *_: float(values["algorithm.name"] == "dqn"))
    outcomes = outcomes_of(log := folder.read(), records_on_disk(folder))
    assert heat_map(outcomes, log.dimensions[0], None).columns == ["PPO", "DQN"]
    assert describe_bests(log, outcomes, {}, True)[0].startswith("Best is trial 2, with DQN. ")


def test_a_sweep_of_tasks_alone_has_no_best(store, workbench):
    sweep(store, {("CartPole-v1", 0.9): 500, ("Acrobot-v1", 0.9): -400})
    text = workbench("sweep", "--show", "last")[1]
    assert "ranked only within each task" in text and "Best" not in text


def test_the_seed_count_and_any_finding_stand_beside_the_best(store, workbench):
    sweep(store, {("CartPole-v1", 0.9): 50, ("CartPole-v1", 0.99): 20}, **{"kl/update": 9})
    line = workbench("sweep", "--show", "last")[1].splitlines()[-1]
    assert line.startswith("Best is trial 1") and "on 1 seed" in line and "Updates are too large" in line
    best = json.loads(workbench("sweep", "--show", "last", "--json")[1])["best"]
    assert (best["seeds"], best["findings"]) == (1, ["Updates are too large."])


def test_a_best_that_is_within_the_noise_of_the_next_says_so(store, workbench):
    sweep(store, {("CartPole-v1", 0.9): 500, ("CartPole-v1", 0.99): 500}, seeds=range(3))
    assert "3 seeds, and is not clearly better than trial 2" in workbench("sweep", "--show", "last")[1]
