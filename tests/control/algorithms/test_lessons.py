"""Each lesson shows, on each back end, what its paragraph says."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest

from tests.control.building import BACKENDS
from tests.support import lessons
from tests.support.lessons import LESSONS
from workbench.experiment.files.lessons import FURTHER, TOPICS
from workbench.runs.metrics.catalogue import CATALOGUE

SEEDS = range(100, 105)
"""Not the lessons' own, on which their settings were chosen."""


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lesson_has_distinct_valid_variants_known_metrics_and_a_place_in_the_docs(lesson):
    variants = [experiment.model_dump_json(exclude={"name"}) for experiment in lesson.experiments()]
    assert len(set(variants)) == len(variants) > 1
    assert len(lesson.seed_list()) >= (5 if lesson.experiments()[0].task.kind == "control" else 3)
    assert set(lesson.metrics) <= CATALOGUE.keys()
    assert lesson.title in (Path(__file__).parents[3] / "docs" / "lessons.md").read_text(encoding="utf-8")


def test_every_topic_has_a_lesson_in_the_order_of_the_course_and_only_the_longer_studies_are_long():
    assert list(dict.fromkeys(lesson.topic for lesson in LESSONS.values())) == list(TOPICS)
    for lesson in LESSONS.values():
        number, unit = lesson.takes.split()
        assert lesson.topic == FURTHER or int(number) * {"s": 1, "min": 60}[unit] <= 120
        assert len(lesson.paragraphs()) > 1 and lesson.equations and lesson.symbols


@pytest.fixture(params=BACKENDS)
def study(store, request):
    """Trains a lesson. The result gives each variant's mean of a metric over part of each seed's run."""

    def study(name):
        return partial(lessons.means, lessons.study(store, name, SEEDS, {"training.backend": request.param}))

    return study


@pytest.mark.slow
def test_a_baseline_shortens_the_gradient_and_pulls_ahead(study):
    means = study("baseline")
    learned, none = means("reward/mean", start=0.5)
    assert np.median(learned) > 1.5 * np.median(none) and (learned[:, None] > none).mean() >= 0.8
    learned, none = means("optimiser/gradient_norm", start=0.5)
    assert np.median(none) > 3 * np.median(learned)


@pytest.mark.slow
def test_the_plain_objective_leaps_and_collapses_where_clip_and_penalty_step_and_learn(study):
    means = study("objectives")
    clip, penalty, plain = means("kl/update", end=0.25)
    assert plain.min() > 10 * max(clip.max(), penalty.max())
    assert np.median(means("kl/update")[1]) < 0.03
    *guarded, plain = means("entropy", start=0.5)
    assert plain.max() < np.min(guarded) / 2
    *guarded, plain = means("reward/mean", start=0.5)
    assert np.median(guarded, axis=1).min() > 2 * np.median(plain)


@pytest.mark.slow
def test_td_has_the_smaller_loss_and_the_lagging_value(study):
    means = study("critic-targets")
    monte_carlo, td = means("loss/value")
    assert monte_carlo.min() > 10 * td.max()
    monte_carlo, td = means("value/mean")
    assert monte_carlo.min() > 2 * td.max()
    # At a discount of 0.98, episodes of 100 steps are worth 28 on average over their states.
    assert means("reward/mean", start=0.5)[1].min() > 100 and means("value/mean", start=0.5)[1].max() < 20


@pytest.mark.slow
def test_values_run_away_without_a_target_network_and_learning_lags_without_replay(study):
    means = study("dqn-stabilisers")
    both, no_target, no_replay, neither = means("value/mean", start=0.5)
    assert max(both.max(), no_replay.max()) < 100 and min(no_target.min(), neither.min()) > 2000
    at_random = means("reward/mean", end=0.08)[0].mean()
    _, no_target, _, neither = means("reward/mean", start=0.5)
    assert max(no_target.max(), neither.max()) < at_random
    for end in (0.5, 1.0):
        both, _, no_replay, _ = means("reward/mean", end=end)
        assert both.min() > no_replay.max()


@pytest.mark.slow
def test_both_explorations_find_the_path_and_only_epsilon_greedy_keeps_falling(study):
    means = study("explorations")
    assert (np.array(means("eval/return", start=1.0)) == -13).all()
    blind, boltzmann = means("reward/mean", start=0.5)
    assert blind == pytest.approx(-50, abs=15) and boltzmann.min() > -20
    blind, boltzmann = means("entropy", start=0.5)
    assert boltzmann.min() >= 0.97 * blind.max()


@pytest.mark.slow
def test_sarsa_earns_more_while_exploring_and_q_learning_has_the_shorter_path(store):
    means = partial(lessons.means, lessons.study(store, "cliff", SEEDS))
    q_learning, sarsa = means("reward/mean", start=0.5)
    assert q_learning == pytest.approx(-50, abs=8) and sarsa == pytest.approx(-22, abs=3)
    q_learning, sarsa = means("eval/length", start=1.0)
    assert (q_learning == 13).all() and sarsa.min() > 13 and sarsa.max() < 25


@pytest.mark.slow
def test_dyna_q_knows_the_shortest_path_after_far_fewer_real_steps(store):
    variants, needed = lessons.study(store, "dyna", SEEDS), []
    for label, runs in variants.items():
        curves = [run.curves()["eval/length"] for run in runs]
        assert all(curve.values[-1] == 13 for curve in curves)
        needed.append([curve.steps[np.flatnonzero(curve.values != 13)[-1] + 1] for curve in curves])
        print(label, "keeps the shortest path from step", *needed[-1])
    q_learning, dyna = np.array(needed)
    assert q_learning == pytest.approx(2800, abs=400) and dyna == pytest.approx(500, abs=200)
    q_learning, dyna = lessons.means(variants, "value/mean", 0.2, 0.3)
    assert dyna == pytest.approx(-7, abs=0.5) and q_learning.min() > -5


@pytest.mark.slow
def test_a_small_step_is_slow_and_a_large_one_ruins_the_policy(study):
    means = study("step-size")
    small, medium, large = means("reward/mean", start=0.85)
    assert np.median(medium) > 400 and medium.min() > 2 * max(small.max(), large.max())
    assert (small > 1.5 * means("reward/mean", end=0.15)[0]).all()
    *others, large = means("entropy", 0.1, 0.25)
    assert large.max() < 0.1 and np.min(others) > 0.4


@pytest.mark.slow
def test_the_clone_of_few_demonstrations_has_the_lower_loss_and_fails(store):
    means = partial(lessons.means, lessons.study(store, "demonstrations", SEEDS))
    many, few = means("loss/total", start=0.75)
    assert many.min() > 10 * few.max()
    many, few = means("eval/success", start=0.6)
    assert many.min() > 0.8 and few.max() < 0.5
