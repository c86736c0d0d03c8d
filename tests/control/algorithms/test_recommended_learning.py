"""What `workbench new` prints, trained unchanged, and judged by its last checkpoint."""

from statistics import median

import pytest

from tests.support.recommended import recommended


@pytest.mark.slow
@pytest.mark.parametrize(
    ("env", "algorithm", "first_seed", "target"),
    [
        ("Pendulum-v1", "ppo", 105, -200),
        ("Acrobot-v1", "dqn", 100, -100),
        ("MountainCar-v0", "dqn", 100, -130),
        ("CartPole-v1", "dqn", 100, 475),
        ("FrozenLake-v1", "sarsa", 100, 0.6),
        ("FrozenLake-v1", "dyna-q", 100, 0.6),
    ],
)
def test_the_recommended_settings_reach_their_target(env, algorithm, first_seed, target, train):
    """None of these seeds was used to tune the settings."""
    runs = train(recommended(env, algorithm), seeds=range(first_seed, first_seed + 5))
    returns = [round(run.record().summary["eval/return"], 2) for run in runs]
    print(f"\n{env}, {algorithm}: {runs[0].record().step:,} steps, returns {returns}")
    assert median(returns) >= target
