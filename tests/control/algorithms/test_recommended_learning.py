"""What `workbench new` prints, trained unchanged, and judged by its last checkpoint."""

from statistics import median

import pytest

from tests.support.recommended import recommended

SEEDS = range(100, 105)
"""None of them was used to tune the settings."""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("env", "algorithm", "target"),
    [
        ("Pendulum-v1", "ppo", -200),
        ("Acrobot-v1", "dqn", -100),
        ("MountainCar-v0", "dqn", -130),
        ("CartPole-v1", "dqn", 475),
    ],
)
def test_the_recommended_settings_reach_their_target(env, algorithm, target, train):
    runs = train(recommended(env, algorithm), seeds=SEEDS)
    returns = [round(run.record().summary["eval/return"], 1) for run in runs]
    print(f"\n{env}, {algorithm}: {runs[0].record().step:,} steps, returns {returns}")
    assert median(returns) >= target
