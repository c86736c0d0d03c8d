import json

import pytest

from tests.support.made_up_scores import benchmark, scoring, train_instantly
from workbench.analysis.exports.request import Request
from workbench.experiment.validation import validate
from workbench.jobs.deciding import add_seeds_until_decided
from workbench.jobs.more_seeds import more_seeds
from workbench.jobs.planning import create_runs
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.record import Labels
from workbench.runs.store import Entry
from workbench.system.errors import InputError


def pair(store, first=(100,), second=(0,)):
    return scoring(store, first, name="A") + scoring(store, second, name="B", **{"algorithm.gamma": 0.5})


def apart(run):
    return 100 * (run.record().name == "A") + run.record().seed


def alike(run):
    return run.record().seed % 3


def seeds(comparison):
    return [[entry.record.seed for entry in cohort.entries] for cohort in comparison.cohorts]


def test_seeds_are_added_until_the_test_decides_and_any_later_comparison_knows(store, monkeypatch):
    train_instantly(monkeypatch, apart)
    runs = pair(store)
    runs[0].write_labels(Labels(name="Ours", tags=["paper"]))
    assert seeds(add_seeds_until_decided(Request(runs))) == [list(range(6))] * 2
    (verdict,) = Request(store.runs()).read().verdicts
    assert verdict.headline == "“Ours” is better than “B”" and "decided at 6 and 6 seeds" in verdict.detail
    assert verdict.is_different and verdict.difference.interval is None
    assert sum(run.labels().tags == ["paper"] for run in store.runs()) == 6


@pytest.mark.slow
def test_the_budget_ends_it_and_a_larger_one_goes_on_with_the_same_test(store, monkeypatch):
    train_instantly(monkeypatch, alike)
    runs = pair(store, [0], [0])
    (verdict,) = add_seeds_until_decided(Request(runs), 7).verdicts
    assert verdict.is_different is False and "reached its budget at 7 and 7" in verdict.sentence
    assert seeds(add_seeds_until_decided(Request(runs), 7)) == [list(range(7))] * 2
    (verdict,) = add_seeds_until_decided(Request(runs), 9).verdicts
    assert (verdict.sequential.test.first, verdict.sequential.decision.seeds) == ([runs[0].id], (9, 9))


def test_an_ordinary_verdict_never_overrules_the_sequential_test(store, monkeypatch):
    train_instantly(monkeypatch, apart)
    comparison = add_seeds_until_decided(Request(pair(store, [-1, 101, 102], [0, 1, 2])), 6)
    assert comparison.verdicts[0].is_different is False
    again = scoring(store, comparison.cohort_scores[0].scores, name="C")
    again += scoring(store, comparison.cohort_scores[1].scores, name="D")
    assert Request(again).read().verdicts[0].is_different


def test_a_stopped_seed_ends_the_work_does_not_count_and_is_finished_next_time(store, monkeypatch):
    train_instantly(monkeypatch, lambda run: None if run.record().seed == 4 else apart(run))
    runs = pair(store)
    (verdict,) = add_seeds_until_decided(Request(runs)).verdicts
    assert verdict.is_different is None and "has seen 4 and 4 of at most 20" in verdict.sentence
    train_instantly(monkeypatch, apart)
    comparison = add_seeds_until_decided(Request(runs))
    assert comparison.verdicts[0].is_different and len(store.runs()) == 12


@pytest.mark.slow
def test_only_the_tasks_whose_verdict_is_open_get_more_seeds(store, monkeypatch):
    def score(run):
        record = run.record()
        return record.seed + 100 * (record.algorithm == "ppo" and record.task == "CartPole-v1")

    train_instantly(monkeypatch, score)
    scores = {(name, env): [0] for env in ("CartPole-v1", "Acrobot-v1") for name in ("ppo", "dqn")}
    runs = benchmark(store, scores | {("ppo", "CartPole-v1"): [100]})
    assert list(map(len, seeds(add_seeds_until_decided(Request(runs), 8)))) == [6, 6, 8, 8]


@pytest.mark.parametrize(
    ("scores", "choices", "budget", "reason"),
    [
        (range(6), {}, 20, "uses all of its 5% risk"),
        ([1], {"group_by": "name"}, 20, "grouped by seed"),
        ([1], {}, 51, "budget of 6 to 50"),
    ],
)
def test_what_would_break_the_promise_is_refused(store, scores, choices, budget, reason):
    runs = pair(store, scores, scores)
    with pytest.raises(InputError, match=reason):
        add_seeds_until_decided(Request(runs, **choices), budget)
    assert len(store.runs()) == len(runs)


def test_a_strangers_code_is_not_trained_without_consent(store):
    runs = pair(store)
    for run in runs:
        run.experiment_file.write_text(run.experiment_file.read_text().replace("CartPole-v1", "theirs:Cart"))
    for attempt in (
        lambda: add_seeds_until_decided(Request(runs)),
        lambda: more_seeds([Entry.read(runs[0])], 1),
    ):
        with pytest.raises(ConsentNeeded):
            attempt()
    assert len(store.runs()) == 2


def test_a_seed_that_is_not_being_compared_is_not_trained_again(store):
    first, *_ = scoring(store, [1, 2, 3], name="A")
    assert [run.record().seed for run in more_seeds([Entry.read(first)], 2)] == [3, 4]


def test_further_seeds_of_a_lesson_belong_to_it(store):
    (first,) = create_runs(store, [validate({})], [0], lesson="baseline")
    assert [run.record().lesson for run in more_seeds([Entry.read(first)], 1)] == ["baseline"]


def test_each_further_seed_of_a_pipeline_gets_its_own_earlier_stages(store):
    stages = {"sft": {}, "reward_model": {}}
    pipeline = validate({"task": {"kind": "language"}, "algorithm": {"name": "ppo"}, "stages": stages})
    last = Entry.read(create_runs(store, [pipeline], [0])[-1])
    added = [Entry.read(run) for run in more_seeds([last], 2)]
    assert [(each.record.algorithm, each.record.seed) for each in added] == [
        (name, seed) for name in ("sft", "reward-model", "ppo") for seed in (1, 2)
    ]
    assert set(added[-1].record.parents.values()) == {added[1].run.id, added[3].run.id}
    assert (added[-1].config_hash, added[-1].record.group) == (last.config_hash, last.record.group)


@pytest.mark.slow
def test_the_command_trains_seeds_until_it_can_tell(store, workbench):
    ids = []
    for rate in (0.5, 1e-6):
        changes = ["--set=training.steps=6000", f"--set=algorithm.learning_rate={rate}", "--json"]
        ids += [run["id"] for run in json.loads(workbench("run", "cliffwalking-q-learning", *changes)[1])]
    status, output, _ = workbench("compare", *ids, "--metric=reward/mean", "--add-seeds", "--json")
    (found,) = json.loads(output)["differences"]
    assert status == 0 and found["different"] and "a sequential test decided" in found["verdict"]
