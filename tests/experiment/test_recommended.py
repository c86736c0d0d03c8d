"""Recommended settings: the data, `workbench new`, drafts and sweeps."""

import tomllib

import pytest

from tests.support.recommended import recommended
from workbench.experiment.documents import with_values
from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment, write_experiment
from workbench.experiment.recommended.choosing import recommend
from workbench.experiment.recommended.entries import read_entries
from workbench.experiment.recommended.facts import EnvironmentFacts, Facts
from workbench.experiment.recommended.language import duration, recommend_rate, row_length
from workbench.experiment.registry import algorithms_for, find_algorithm
from workbench.experiment.search.files import read_stored_sweep, read_sweep, write_sweep
from workbench.experiment.validation import validate
from workbench.jobs.sweeps.folder import list_sweeps

OWN = """
import gymnasium as gym
class CartPole(gym.Env):
    def __init__(self, shape=(3,)):
        self.observation_space = gym.spaces.Box(0, 255, tuple(shape), "uint8")
        self.action_space = gym.spaces.Discrete(2)
    def reset(self, seed=None, options=None):
        return self.observation_space.low, {}
    def step(self, action):
        return self.observation_space.low, float(action), True, False, {}
class Screen(CartPole):
    def __init__(self):
        super().__init__((64, 64, 3))
"""
RATE, GAMMA, STEPS = "algorithm.learning_rate", "algorithm.gamma", "training.steps"


def advice(env, algorithm, **spaces):
    facts = Facts(environments={env: EnvironmentFacts(**spaces)} if spaces else {})
    return recommend({"task": {"env": env}, "algorithm": {"name": algorithm}}, facts)


def reasons(recommendation):
    return " ".join(each.reason for each in recommendation.advice)


def preset(name):
    return Draft.of(read_experiment(locate_experiment(name)))


def as_new(env, algorithm):
    experiment = validate(recommended(env, algorithm))
    return experiment.algorithm, experiment.training.steps


def trials(sweep):
    return [(each.algorithm, each.training.steps) for each in map(sweep.experiment_at, sweep.grid)]


@pytest.mark.parametrize("source", ["zoo", "tuned", "rules"])
def test_every_entry_is_a_valid_experiment_with_a_source(source):
    for entry in read_entries(source):
        validate(with_values({"algorithm": {"name": entry.algorithm}}, entry.values))
        assert bool(entry.why) == (source != "zoo")
        if source == "zoo":
            assert "RL Baselines3 Zoo" in reasons(
                advice(entry.subjects[0].replace("Atari", "ALE/Pong-v5"), entry.algorithm)
            )


def test_the_zoos_figures_hold_for_any_version_and_its_departures_are_said():
    hopper = advice("Hopper-v5", "ppo")
    assert (hopper.advised[RATE], hopper.advised[GAMMA], hopper.advised[STEPS]) == (9.80828e-5, 0.999, 10**6)
    assert hopper.advised["algorithm.initial_spread"] == 0.135  # log_std_init = -2
    assert "Hopper-v4" in hopper.reason_for(RATE) and "orthogonal" in reasons(hopper)
    assert "gSDE" in reasons(advice("BipedalWalker-v3", "sac"))
    assert "departs from the Zoo" in advice("CartPole-v1", "dqn").reason_for(GAMMA)


def test_atari_gets_its_wrappers_unless_it_shows_no_pictures():
    wrappers = advice("ALE/Breakout-v5", "dqn").advised["task.wrappers"]
    assert [each["name"] for each in wrappers] == [
        "AtariPreprocessing",
        "FrameStackObservation",
        "ClipReward",
    ]
    assert "task.wrappers" not in advice("ALE/Breakout-v5", "dqn", observation="numbers", numbers=128).advised


@pytest.mark.parametrize("algorithm", ["ppo", "bc"])
def test_a_grid_is_not_flattened_for_the_cnn_that_the_user_chose(algorithm):
    env = "MiniGrid-Empty-5x5-v0"
    given = {"task": {"env": env}, "algorithm": {"name": algorithm, "network": "cnn"}}
    facts = Facts(environments={env: EnvironmentFacts(observation="grids")})
    assert "task.wrappers" in advice(env, algorithm, observation="grids").advised
    assert "task.wrappers" not in recommend(given, facts).advised


@pytest.mark.parametrize("algorithm", algorithms_for("control"))
def test_every_algorithm_has_rules_for_every_kind_of_environment(algorithm):
    for observation in ("states", "numbers", "grids", "frames"):
        found = advice("own.py:Env", algorithm, observation=observation, numbers=40, continuous_actions=1)
        assert STEPS in found.advised
        validate(with_values({"algorithm": {"name": algorithm}}, found.advised))


def test_new_prints_a_file_that_trains_from_any_folder(workbench, train, tmp_path, monkeypatch):
    (tmp_path / "own_world.py").write_text(OWN)
    monkeypatch.chdir(tmp_path)
    arguments = ("--env", "own_world.py:CartPole", "--algorithm", "ppo", "--set", f"{GAMMA}=0.5")
    status, text, _ = workbench("new", *arguments, "--set", "task.env_args.shape=[20]")
    assert status == 0 and "Zoo" not in text and "# Large spaces" in text
    (file := tmp_path / "elsewhere" / "new.toml").parent.mkdir()
    file.write_text(text)
    monkeypatch.chdir(file.parent)
    (run,) = train(file, {STEPS: 8, "algorithm.rollout_steps": 1, "training.backend": "torch"})
    assert (run.experiment().algorithm.gamma, run.experiment().algorithm.hidden_sizes) == (0.5, (128, 128))


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["--env", "Pendulum-v1", "--algorithm", "dqn"], "continuous"),
        (["--env", "CartPol-v1"], "CartPole-v1"),
        (["--env", "CartPole-v1", "--model", "starter"], "either --env"),
        (["--env", "CartPole-v1", "--set", "algorithm.gama=1"], "gamma"),
        (["--dataset", "starter"], "--algorithm"),
    ],
)
def test_new_prints_nothing_that_could_not_train(workbench, arguments, cure):
    status, text, error = workbench("new", *arguments)
    assert (status, text) == (2, "") and cure in error


def test_a_blank_draft_follows_its_environment_except_where_the_user_typed():
    draft = Draft.blank("control")
    assert draft.value("algorithm.epochs") == 20 and not draft.is_edited
    draft.set(GAMMA, 0.5)
    draft.set("task.env", "ALE/Pong-v5")
    assert (draft.value(RATE), draft.value(GAMMA), len(draft.value("task.wrappers"))) == (2.5e-4, 0.5, 3)
    draft.set("task.env", "Acrobot-v1")
    draft.choose_algorithm("dqn")
    expected = recommended("Acrobot-v1", "dqn", {GAMMA: 0.5})
    assert draft.resolve().experiment == validate(expected)
    assert draft.overruled() == [GAMMA]


def test_a_preset_is_only_offered_another_environments_settings():
    draft = preset("cartpole-ppo")
    assert draft.offer() == {}
    draft.set(RATE, 0.123)
    before = draft.value("algorithm")
    draft.set("task.env", "Acrobot-v1")
    assert draft.value("algorithm") == before and draft.offer()[STEPS] == 10**6
    draft.accept_offer()
    assert draft.resolve().experiment == validate(recommended("Acrobot-v1", "ppo", {RATE: 0.123}))
    draft.set("task.env", "CartPole-v1")
    assert (draft.value("algorithm"), draft.value(STEPS)) == (before, 99_840)


def test_a_typed_setting_goes_to_another_algorithm_only_where_it_means_the_same():
    draft = preset("cartpole-ppo")
    for key, value in {RATE: 1e-5, GAMMA: 0.5, STEPS: 77}.items():
        draft.set(key, value)
    draft.choose_algorithm("q-learning")
    assert [draft.value(key) for key in (RATE, GAMMA, STEPS)] == [0.2, 0.5, 77]


def test_each_trial_of_a_sweep_has_what_new_would_print():
    path = locate_experiment("cartpole-ppo")
    sweep = read_sweep(path, {}, {"algorithm.name": "ppo, dqn", "task.env": "CartPole-v1, Acrobot-v1"})
    own = read_experiment(path).experiment
    others = [as_new("Acrobot-v1", "ppo"), as_new("CartPole-v1", "dqn"), as_new("Acrobot-v1", "dqn")]
    assert trials(sweep) == [(own.algorithm, own.training.steps), *others]


def test_the_algorithms_of_a_sweep_share_each_environments_episode_limit():
    varied = {"algorithm.name": "q-learning, dqn", "task.env": "CliffWalking-v1, FrozenLake-v1"}
    sweep = read_sweep(locate_experiment("cliffwalking-q-learning"), {}, varied)
    limits = [sweep.experiment_at(values).task.max_episode_steps for values in sweep.grid]
    assert limits == [200, None, 200, None]


def test_a_files_own_settings_hold_in_every_trial_and_through_saving(tmp_path):
    (path := tmp_path / "a.toml").write_text(
        '[algorithm]\ngamma = 0.5\n[training]\nsteps = 100_000\n[sweep.vary]\nalgorithm.name = ["ppo", "dqn"]'
    )
    sweep = read_sweep(path, {"algorithm.minibatch_size": 64})
    (ppo, ppo_steps), (dqn, dqn_steps) = trials(sweep)
    assert (ppo.gamma, dqn.gamma, ppo_steps, dqn_steps) == (0.5, 0.5, 100_000, 100_000)
    assert (ppo.epochs, ppo.minibatch_size, dqn.double) == (20, 64, True)
    write_sweep(path, sweep)
    for again in (read_sweep(path), read_stored_sweep(path), Draft.of(read_sweep(path)).resolve_whole()):
        assert trials(again) == trials(sweep)


def test_what_new_printed_is_not_taken_for_the_users_own_choice(workbench, tmp_path):
    (path := tmp_path / "a.toml").write_text(workbench("new", "--env", "CartPole-v1")[1])
    assert trials(read_sweep(path, {}, {"algorithm.name": ["dqn"]}))[0][0] == as_new("CartPole-v1", "dqn")[0]


def test_a_sweep_over_the_users_environments_goes_by_their_spaces(workbench, store, tmp_path, monkeypatch):
    (file := tmp_path / "own_screens.py").write_text(OWN)
    monkeypatch.setattr("workbench.jobs.queue.queue.Queue.add_sweep", lambda *_: None)
    workbench("sweep", "cartpole-ppo", "--vary", f"task.env={file}:CartPole, {file}:Screen", "--detach")
    (folder,) = list_sweeps(store)
    expected = [as_new(f"{file}:{name}", "ppo") for name in ("CartPole", "Screen")]
    assert trials(read_stored_sweep(folder.experiment_file)) == expected and expected[0] != expected[1]


def test_a_sweep_that_was_stored_without_recommendations_goes_on_without_them(tmp_path):
    write_experiment(
        path := tmp_path / "sweep.toml", validate({}), sweep={"vary": {"algorithm.name": ["dqn"]}}
    )
    assert "recommended" not in tomllib.loads(path.read_text())["sweep"]
    assert trials(read_stored_sweep(path)) == [(validate({"algorithm": {"name": "dqn"}}).algorithm, 100_000)]


@pytest.mark.parametrize(
    ("algorithm", "parameters", "lora", "rate"),
    [
        ("sft", 135e6, False, 1e-4),
        ("sft", 13.5e9, False, 1e-5),
        ("sft", 13.5e9, True, 1e-4),
        ("dpo", 540e6, True, 1e-4),
    ],
)
def test_the_learning_rate_follows_size_and_lora(algorithm, parameters, lora, rate):
    given = {"task": {"model": "a/b"}, "algorithm": {"name": algorithm}, "training": {"lora": lora}}
    assert recommend_rate(given, Facts(parameters={"a/b": int(parameters)})).advised == {RATE: rate}


def test_a_blank_drafts_untouched_rates_follow_the_model():
    draft = Draft.blank("language")
    assert (draft.value(RATE), draft.value("algorithm.beta")) == (2.5e-4, 1.0)
    draft.set("algorithm.beta", 0.3)
    draft.set("task.model", "owner/name")
    assert (draft.value(RATE), draft.value("algorithm.beta")) == (2e-5, 0.3)


def test_one_huge_row_does_not_decide_the_length_and_a_small_dataset_gets_more_passes():
    assert row_length([100] * 199 + [9000], None).values == {"algorithm.max_length": 128}
    assert row_length([100] * 199 + [140], None).values == {"algorithm.max_length": 160}
    assert row_length([900] * 10, 512).values == {"algorithm.max_length": 512}
    sft = find_algorithm("language", "sft")
    assert [duration(sft, rows, 8).values["training.epochs"] for rows in (100, 3000, 4000)] == [3, 2, 1]
