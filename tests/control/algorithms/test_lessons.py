"""Each lesson shows, on each back end, what its paragraph says."""

from pathlib import Path

import numpy as np
import pytest

from tests.control.building import BACKENDS
from tests.support.lessons import LESSONS
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs.metrics.catalogue import CATALOGUE
from workbench.training.process import train_job

SEEDS = range(100, 105)
"""Not the lessons' own, on which their settings were chosen."""


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lesson_has_distinct_valid_variants_known_metrics_and_a_place_in_the_docs(lesson):
    variants = [experiment.model_dump_json(exclude={"name"}) for experiment in lesson.experiments()]
    assert len(set(variants)) == len(variants) > 1
    assert len(lesson.seed_list()) >= (5 if lesson.experiments()[0].task.kind == "control" else 3)
    assert set(lesson.metrics) <= CATALOGUE.keys()
    assert lesson.title in (Path(__file__).parents[3] / "docs" / "lessons.md").read_text(encoding="utf-8")


@pytest.fixture(params=BACKENDS)
def study(store, request):
    """Trains a lesson. The result gives each variant's mean of a metric over part of each seed's run."""

    def study(name):
        lesson = LESSONS[name]
        changes = {"training.backend": request.param}
        experiments = [validate(with_values(each.document(), changes)) for each in lesson.experiments()]
        runs = create_runs(store, experiments, SEEDS)
        train_job(runs)

        def means(metric, start=0.0, end=1.0):
            found = {label: [] for label in lesson.variants}
            for run in runs:
                curve, record = run.curves()[metric], run.record()
                assert record.status == "finished"
                shares = curve.steps / record.step
                found[record.name].append(curve.values[(start <= shares) & (shares <= end)].mean())
            print(
                f"\n{name}, {metric}, {start}-{end}:",
                {label: float(np.median(row)) for label, row in found.items()},
            )
            return [np.array(row) for row in found.values()]

        return means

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
