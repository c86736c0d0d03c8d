"""Sweeps over tasks and algorithms: their names, the pairs that are left out, and their time."""

import json

import pytest

from workbench.control.envs.gallery import summarise
from workbench.experiment.catalogue import known_tasks
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.files.presets import list_presets, locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.recommended.choosing import measure_facts
from workbench.experiment.search.files import read_stored_sweep, read_sweep, write_sweep
from workbench.experiment.validation import validate
from workbench.jobs import duration
from workbench.models.listing import stated_licence
from workbench.models.memory.fitting import how_it_fits
from workbench.system.errors import InputError

NAME, ENV = "algorithm.name", "task.env"


@pytest.mark.parametrize(
    ("changes", "varied", "title", "last_trial"),
    [
        ({}, {NAME: "ppo, dqn"}, "CartPole-v1 with PPO and DQN", "CartPole-v1 with DQN"),
        (
            {},
            {NAME: "ppo, a2c, trpo, dqn", ENV: "Taxi-v4, Acrobot-v1"},
            "Taxi-v4 and Acrobot-v1 with 4 algorithms",
            "Acrobot-v1 with DQN",
        ),
        ({}, {"algorithm.epochs": "1, 2"}, "CartPole with PPO: Epochs", "epochs 2 · CartPole with PPO"),
        ({"name": "Homework"}, {NAME: "ppo, dqn"}, "Homework", "CartPole-v1 with DQN · Homework"),
    ],
)
def test_a_sweeps_name_says_what_varies(changes, varied, title, last_trial):
    sweep = read_sweep(locate_experiment("cartpole-ppo"), changes, varied)
    assert (sweep.title, sweep.trial_name(sweep.grid[-1])) == (title, last_trial)


def test_a_benchmark_needs_no_file_and_leaves_out_the_pairs_that_cannot_train(workbench):
    varied = ("--vary", f"{ENV}=Acrobot-v1,Pendulum-v1", "--vary", f"{NAME}=dqn,sac")
    status, out, said = workbench("sweep", *varied, "--seeds", "0-2", "--dry-run", "--json")
    assert status == 0 and "left out: 2" in said and "It will take about" in said
    assert json.loads(out)["grid"] == [{ENV: "Acrobot-v1", NAME: "dqn"}, {ENV: "Pendulum-v1", NAME: "sac"}]


def test_a_misspelt_environment_is_named_before_anything_trains(workbench):
    said = workbench("sweep", "--vary", f"{ENV}=Taxi-v4,CartPol-v1", "--dry-run")[2]
    assert "Did you mean 'CartPole-v1'" in said


def test_the_pairs_that_were_left_out_stay_out_when_the_sweep_is_read_again(tmp_path):
    sweep = read_sweep(None, {}, {ENV: "Acrobot-v1, Pendulum-v1", NAME: "ppo, dqn"})
    sweep.add_facts(measure_facts(sweep.unmeasured(), tmp_path))
    write_sweep(tmp_path / "sweep.toml", sweep)
    assert read_stored_sweep(tmp_path / "sweep.toml").grid == sweep.grid and sweep.trial_count == 3


def test_an_algorithm_that_fits_none_of_the_tasks_is_refused(tmp_path):
    sweep = read_sweep(None, {}, {ENV: "Acrobot-v1", NAME: "ppo, sac"})
    with pytest.raises(InputError, match="SAC cannot train on Acrobot-v1"):
        sweep.add_facts(measure_facts(sweep.unmeasured(), tmp_path))


def test_a_game_gets_the_settings_of_its_preset(workbench, tmp_path):
    (path := tmp_path / "new.toml").write_text(workbench("new", "--game", "connect-four")[1])
    new, preset = (read_experiment(each).experiment for each in (path, locate_experiment("connect-four")))
    assert (new.task, new.algorithm, new.training) == (preset.task, preset.algorithm, preset.training)


def test_runs_share_the_cores_but_end_no_sooner_than_the_longest(monkeypatch):
    monkeypatch.setattr("workbench.control.duration.seconds_for", lambda each: each.training.steps)
    monkeypatch.setattr(duration, "count_cores", lambda: 4)
    documents = [validate({"training": {"steps": steps}}).document() for steps in (10, 70)]
    assert [duration.seconds_to_train(documents, 2, seeds) for seeds in (1, 5)] == [70, 100]


def test_every_presets_time_can_be_read():
    assert all(preset.seconds > 0 for preset in list_presets())


@pytest.mark.parametrize("name", ["Blackjack-v1", "Pendulum-v1", "Snake-v0", "FallingBlocksFeatures-v0"])
def test_the_stored_spaces_are_the_environments_own(name):
    assert summarise(ControlTask(env=name), known_tasks()[name].family) == known_tasks()[name]


def test_larger_models_need_lora_then_four_bits():
    fits = [how_it_fits(int(billions * 1e9), 24 * 2**30) for billions in (0.5, 3, 8, 70)]
    assert fits == ["whole", "lora", "four-bit", "no"]


@pytest.mark.parametrize(
    ("card", "licence"),
    [
        ("---\nlanguage: en\nlicense: apache-2.0\n---\nlicense: mit", "apache-2.0"),
        ('\ufeff---\r\nlicense: other\r\nlicense_name: "qwen-research"\r\n---\r\n', "qwen-research"),
        ("---\nlicense:\n  - cc-by-4.0\n---", "cc-by-4.0"),
        ("---\nlicense:\ntags: x\n---", ""),
        ("# A model\nlicense: mit", ""),
    ],
)
def test_a_licence_is_read_from_the_model_cards_metadata(tmp_path, card, licence):
    (tmp_path / "README.md").write_bytes(card.encode())
    assert stated_licence(tmp_path) == licence
