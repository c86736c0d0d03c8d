"""What the recommended settings learn with an LSTM, a CNN, SAC and TD3."""

from statistics import median

import pytest

from tests.control.algorithms.test_learning import SEEDS, final_returns
from tests.support.recommended import recommended
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.validation import validate


@pytest.mark.slow
def test_an_lstm_balances_a_pole_whose_velocities_it_cannot_see(train):
    runs = train(recommended("CartPoleNoVel-v1", "ppo", {"algorithm.network": "lstm"}), seeds=SEEDS)
    assert median(final_returns("CartPoleNoVel-v1", runs)) >= 450


@pytest.mark.slow
def test_a_cnn_fetches_the_key_and_opens_the_door(train):
    pytest.importorskip("minigrid")
    runs = train(recommended("MiniGrid-DoorKey-5x5-v0", "ppo"), seeds=SEEDS)
    assert "A CNN reads image" in " ".join(runs[0].record().notices)
    assert median(final_returns("MiniGrid-DoorKey-5x5-v0", runs)) >= 0.9


@pytest.mark.parametrize("name", ["sac", "td3"])
def test_the_pendulum_preset_has_the_recommended_settings(name):
    """So the preset's learning check is also that of the recommendation."""
    preset = read_experiment(locate_experiment(f"pendulum-{name}")).experiment
    advised = validate(recommended("Pendulum-v1", name))
    assert (preset.algorithm, preset.training.steps) == (advised.algorithm, advised.training.steps)
