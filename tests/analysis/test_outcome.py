"""What is said of a run that has ended, and what is told to someone who is not watching."""

import pytest

from tests.support.made_up_runs import make_runs
from workbench.analysis.accuracy import accuracy_metrics
from workbench.analysis.diagnosis.diagnoser import diagnose
from workbench.analysis.inspection.settings import listed_settings
from workbench.analysis.news import News, NewsWatcher, as_one
from workbench.analysis.outcome import outcome_of
from workbench.runs.following import Follower
from workbench.runs.groups import Group
from workbench.runs.store import Entry

DPO = {"task.kind": "language", "algorithm.name": "dpo"}
WILD = {step: {"reward/mean": step, "kl/update": 0.4, "entropy": 0.6} for step in range(1, 21)}


def group_of(runs):
    return Group("group", tuple(map(Entry.read, runs)))


def outcome(runs):
    contents = {run: Follower(run).poll() for run in runs}
    return outcome_of(group_of(runs), contents, [each for run in runs for each in diagnose(run)])


def scoring(store, score, deviation=0.0, seed=0, changes=None, status="finished", step=30):
    points = {step: {"eval/return": score, "eval/return_deviation": deviation}}
    return make_runs(store, changes, [seed], points, status)


@pytest.mark.parametrize(
    "score, deviation, headline",
    [
        (500, 0, "Solved"),
        # Over 20 episodes, three standard errors are 3 × 40 / √19 = 27.5.
        (503, 40, "Solved"),
        (502, 40, "Near the solved score, too close to call"),
        (448, 40, "Near the solved score, too close to call"),
        (447, 40, "Better than a random policy, but not solved"),
        (48, 40, "Not clearly better than a random policy"),
        (9.4, 1, "Worse than a random policy"),
    ],
)
def test_a_verdict_needs_a_difference_larger_than_the_evaluations_noise(store, score, deviation, headline):
    assert outcome(scoring(store, score, deviation)).headline == headline


def test_missing_a_rare_reward_every_time_is_not_worse_than_random(store):
    # A random policy crosses the lake 1.8% of the time, so it fails all of 20 episodes 70% of the time.
    runs = scoring(store, 0, changes={"task.env": "FrozenLake-v1"})
    assert outcome(runs).headline == "Not clearly better than a random policy"


def test_the_figures_are_given_with_the_warning_that_one_seed_is_few(store):
    assert outcome(scoring(store, 500)).text == (
        "Evaluation return ended at 500. The solved score is 475, and a random policy scores 22.53. "
        "This is one seed, and others may differ."
    )


def test_a_changed_task_is_not_held_against_the_usual_scores(store):
    said = outcome(scoring(store, 1000, changes={"task.max_episode_steps": 5000}))
    assert said.headline == "Training finished" and "475" not in said.text


def test_one_episode_of_an_interrupted_run_settles_nothing(store):
    said = outcome(scoring(store, 500, changes={"training.eval_episodes": 1}, status="stopped", step=12))
    assert said.headline == "It reached the solved score" and "It took 40% of its steps." in said.text


def test_a_failed_seed_counts_against_its_group_whatever_it_had_scored(store):
    runs = [*scoring(store, 500), *scoring(store, 500, seed=1, status="failed"), *scoring(store, 100, seed=2)]
    said = outcome(runs)
    assert (said.headline, said.tone) == ("1 of 3 seeds reached the solved score", "warning")
    assert "1 of 3 seeds failed." in said.text and "300 (the median of 2 seeds" in said.text
    assert (outcome(runs[1:2]).headline, outcome(runs[1:2]).tone) == ("Training failed", "danger")


@pytest.mark.parametrize(
    "start, end, headline",
    [
        (0.5, 0.9, "Held-out accuracy improved"),
        (0.5, 0.6, "Held-out accuracy did not clearly improve"),
        (0.0, 0.5, "Held-out accuracy did not clearly improve"),
        (0.9, 0.5, "Held-out accuracy fell"),
    ],
)
def test_accuracy_improves_only_past_its_interval_and_past_guessing(store, start, end, headline):
    points = {step: accuracy_metrics("eval/accuracy", share, 100) for step, share in ((0, start), (30, end))}
    said = outcome(make_runs(store, DPO, points=points))
    assert said.headline == headline and f"went from {start:g} to {end:g} (95% interval" in said.text


def test_a_fault_is_named_beside_a_good_score(store):
    said = outcome(make_runs(store, points=WILD | {30: {"eval/return": 500, "eval/return_deviation": 0}}))
    assert (said.headline, said.tone) == ("Solved", "warning") and "Updates are too large" in said.text


def test_a_fault_is_news_once_for_all_the_seeds_and_so_is_the_end(store):
    ended = group_of(make_runs(store, {"name": "<b>Mine</b>"}, (0, 1), WILD))
    running = [Entry(each.run, each.record.ended("running"), each.labels) for each in ended.entries]
    watcher, training = NewsWatcher(), [Group("group", tuple(running))]
    (news,) = watcher.poll(training, [])
    assert (news.title, news.text) == ("<b>Mine</b>", "Diagnosis found a fault: Updates are too large.")
    assert watcher.poll(training, []) == []
    assert watcher.poll([], [ended])[0].text.startswith("Training finished\n")
    assert as_one([news, News("other", "Other", "Solved")]).text == "Solved\nOther runs with news: 1."


def test_settings_are_listed_by_their_labels_without_those_that_had_no_effect():
    wrappers = [{"name": "FrameStackObservation", "stack_size": 3}]
    document = {"task": {"wrappers": wrappers}, "algorithm": {"name": "ppo", "gamma": 0.5}}
    listed = {each.key: (each.label, each.value) for each in listed_settings(document)}
    assert listed["algorithm.gamma"] == ("Discount (γ)", "0.5")
    assert listed["task.wrappers.0.stack_size"] == ("stack_size", "3")
    assert "algorithm.kl_coef" in listed_keys(objective="penalty") - listed_keys(objective="clip")
    assert listed_settings({"algorithm": {"name": "gone"}})[0][:3] == (
        "algorithm.name",
        "algorithm.name",
        "gone",
    )


def listed_keys(**algorithm):
    return {each.key for each in listed_settings({"algorithm": {"name": "ppo", **algorithm}})}
