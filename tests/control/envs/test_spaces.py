"""Bounds, several choices at once and action masks, from the spaces to what the algorithms learn."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium import spaces

from tests.control.building import REWARD_LEARNERS, build, learnt, plain, quick, run_bare, world
from workbench.control.checkpoints import open_saved
from workbench.control.envs.images import ImageShape
from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.spaces import Actions, Observations
from workbench.control.playback.player import play
from workbench.control.rollouts import demonstrations
from workbench.control.rollouts.batches import Steps
from workbench.control.rollouts.exploration import Explorer
from workbench.control.trainers.state import SavedState
from workbench.system.errors import InputError

FAST = {"learning_rate": 0.01, "hidden_sizes": [16], "gamma": 0.0}


def test_minus_one_and_one_stand_for_each_actions_own_bounds_where_it_has_both():
    box = spaces.Box(np.float32([10, 0, 0, 3]), np.float32([30, 1, np.inf, 3]))
    actions = Actions(**Actions.of(box).model_dump() | {"scaled": True})
    given = actions.for_environment(np.float32([[-1, 0, 7, 1], [0.2, 9, -7, -1]]))
    np.testing.assert_allclose(given, [[10, 0.5, 7, 3], [22, 1, 0, 3]])
    np.testing.assert_allclose(actions.from_environment(given[0])[:3], [-1, 0, 7])


@pytest.mark.parametrize(("name", "steps"), [("ppo", 2000), ("a2c", 3000), ("sac", 350), ("td3", 350)])
def test_actions_far_from_the_origin_are_learnt(name, steps):
    settings = {"rollout_steps": 1, "hidden_sizes": [32, 32], "learning_starts": 100} if steps == 350 else {}
    settings |= {"sac": {"initial_temperature": 0.02}, "td3": {"exploration_noise": 0.4}}.get(
        name, {"initial_spread": 0.3}
    )
    # Staying at the centre of both ranges earns -1.25, and at their lower bounds -5.5.
    assert learnt(quick(name, world("Valves"), steps, **FAST | {"learning_rate": 5e-3} | settings)) > -0.8


def test_each_number_of_a_multidiscrete_is_one_hot_and_a_multibinary_stays_as_it_is():
    space = spaces.Tuple([spaces.MultiDiscrete([2, 3], start=[5, -1]), spaces.MultiBinary(2)])
    observations = Observations.of(space)
    features = observations.features(observations.pack([([6, -1], [1, 0]), ([5, 1], [0, 1])]))
    assert features.tolist() == [[0, 1, 1, 0, 0, 1, 0], [1, 0, 0, 0, 1, 0, 1]]


@pytest.mark.parametrize(
    "space",
    [
        spaces.MultiDiscrete([[2, 3], [4, 2]], np.int16, start=[[0, -1], [7, 0]]),
        spaces.MultiBinary((2, 2)),
        spaces.Box(-1, 1, (4,), np.int32),
    ],
)
def test_several_choices_reach_the_environment_in_its_own_shape_and_type(space):
    actions = Actions.of(space)
    first, last = actions.for_environment(np.array([[0] * 4, np.array(actions.counts) - 1]))
    assert first in space and last in space and first.dtype == space.dtype
    assert (last - first + 1).ravel().tolist() == list(actions.counts)


@pytest.mark.parametrize("name", ["ppo", "dqn", "q-learning"])
def test_several_masked_choices_are_learnt(name):
    settings = {"gamma": 0.0, "learning_rate": 1} if name == "q-learning" else FAST
    steps = 1200 if name == "ppo" else 2500
    assert learnt(quick(name, world("Dials"), steps, {"env_args": {"masked": True}}, **settings)) > 3.7


def test_a_policy_of_several_choices_agrees_with_torchs_distributions():
    actor = plain(quick("ppo", world("Dials"))).actor
    actor.network[-1].weight.data.mul_(300)
    features, actions = torch.randn(5, 7), torch.tensor([[0, 2], [1, 0], [1, 1], [0, 0], [1, 2]])
    ours, other = actor(features), actor(-features)
    theirs, their_other = (
        [torch.distributions.Categorical(logits=each) for each in actor.scores(x).split([2, 3], 1)]
        for x in (features, -features)
    )
    torch.testing.assert_close(
        ours.log_prob(actions), sum(map(lambda d, a: d.log_prob(a), theirs, actions.T))
    )
    torch.testing.assert_close(ours.entropy(), sum(each.entropy() for each in theirs))
    torch.testing.assert_close(
        ours.kl(other), sum(map(torch.distributions.kl_divergence, theirs, their_other))
    )


@pytest.mark.parametrize("name", REWARD_LEARNERS)
def test_no_illegal_action_is_taken_or_counted_in_the_entropy(name):
    trainer = build(quick(name, world("Doors"), 64), backend="torch")  # A locked door raises.
    history = run_bare(trainer)
    trainer.evaluate([0], final=True)
    assert history[0].metrics["entropy"] == pytest.approx(np.log(2), abs=1e-3)
    assert np.isfinite([update.metrics["kl/update"] for update in history]).all()


def test_exploration_is_shared_among_the_legal_actions():
    with np.errstate(divide="ignore"):
        chances = np.exp(
            Explorer(kind="epsilon-greedy", amount=0.3).log_probabilities(np.array([1, ILLEGAL, 2, 0]))
        )
    np.testing.assert_allclose(chances, [0.1, 0, 0.8, 0.1])


@pytest.mark.parametrize("double", [False, True])
def test_a_q_target_takes_the_best_legal_action(double):
    dqn = plain(quick("dqn", world("Doors"), hidden_sizes=[], gamma=0.5, double=double))
    for network in (dqn.online, dqn.target):
        network.network[0].weight.data.zero_()
        network.network[0].bias.data[:] = torch.tensor([0.0, 1.0, 9.0, 0.5])
    state, following = torch.tensor([[1.0, 0, 1, 1, 1, 1]]), torch.tensor([[1.0, 0, 1, 1, 0, 1]])
    going_on = torch.tensor([False])
    step = Steps(state, torch.tensor([0]), torch.tensor([0.0]), following, going_on, going_on)
    assert dqn.update(step)["loss/total"].item() == 0.5**2 / 2


def test_a_tables_target_takes_the_best_legal_action():
    # No action is worth its first value, and Taxi's mask forbids the untried pick-ups that would keep it.
    settings = {"initial_value": 50, "learning_rate": 1, "gamma": 0.5, "epsilon_end": 1}
    trainer = build(quick("q-learning", "Taxi-v4", 60_000, **settings))
    run_bare(trainer)
    values = trainer.agent().tensors["values"]
    assert (values == 50).any() and np.median(values.min(1)) < 0


def test_an_environment_needs_no_mask_once_its_episode_has_ended(train):
    (run,) = train(quick("q-learning", world("Knapsack"), 200, training={"backend": "torch"}))
    *_, last = play(run, "last", 0)
    assert (last.ending, last.episode_return) == ("terminated", 2)


@pytest.mark.parametrize("is_open", [True, False])
def test_a_resume_restarts_an_episode_rather_than_replay_an_illegal_action(is_open):
    episode = plain(quick("q-learning", world("Doors"))).episode
    mask = episode.observation[1:].tolist()
    episode.step(mask.index(True))
    episode.restore(SavedState(episode.state() | {"actions": np.array([mask.index(is_open)])}))
    assert len(episode.state()["actions"]) == is_open


@pytest.mark.parametrize("mask", [[[1, 0], [0, 1, 1]], ([1, 0], [0, 1, 1]), [1, 0, 0, 1, 1], (1, 0, 0, 1, 1)])
def test_a_mask_of_several_choices_may_come_whole_or_in_pieces(mask):
    assert Actions.of(spaces.MultiDiscrete([2, 3])).allowed(mask).tolist() == [1, 0, 0, 1, 1]


def test_masks_can_be_turned_off():
    assert build(quick("ppo", "Taxi-v4", action_masks=False)).setup.spaces.observations.mask == 0


@pytest.mark.parametrize(("mask", "message"), [([1, 0], "has 2 entries"), ([0, 2, 3], "must hold 1 or True")])
def test_a_mask_that_cannot_be_read_is_refused(mask, message):
    with pytest.raises(InputError, match=message):
        Actions.of(spaces.Discrete(3)).allowed(mask)


def test_playback_and_demonstrations_keep_to_the_mask_of_several_choices(train, tmp_path):
    task = {"env_args": {"masked": True}}
    (run,) = train(quick("ppo", world("Dials"), 64, task))
    frame = next(play(run, "last", 0))
    assert frame.action_names[1:3] == ("action 0 = 0", "action 1 = 4") and sum(
        frame.probabilities
    ) == pytest.approx(2)
    (masked,) = frame.masked
    assert frame.probabilities[masked] == 0 and masked not in frame.action and len(frame.action) == 2

    saved, file = open_saved(run, "last"), tmp_path / "expert.jsonl"
    file.write_bytes(b"".join(demonstrations.record(saved.agent, saved.experiment.task, 5)))
    expert = demonstrations.read_file(file, saved.agent.spaces)
    assert (saved.agent.act(expert.observations) == expert.actions).all()
    for name in ("bc", "gail"):
        train(quick(name, world("Dials"), 2, task, demonstrations=str(file)))


def test_demonstrations_are_in_the_environments_units():
    trainer = build(quick("ppo", world("Valves")))
    line = b'{"observation": [0.5], "action": [22, 0.01]}'
    np.testing.assert_allclose(
        demonstrations.parse([line], trainer.setup.spaces, "").actions, [[0.2, 1]], rtol=1e-5
    )


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((84, 84, 4), (1, 4, 84, 84, True)),
        ((4, 84, 84), (1, 4, 84, 84, False)),
        ((210, 160, 3), (1, 3, 210, 160, True)),
        ((3, 60, 80), (1, 3, 60, 80, False)),
        ((8, 8, 111), (1, 111, 8, 8, True)),
        ((4, 96, 96, 3), (4, 3, 96, 96, True)),
        ((64, 48), (1, 1, 64, 48, False)),
    ],
)
def test_an_images_channels_are_found(shape, expected):
    assert ImageShape.of(shape) == expected


@pytest.mark.parametrize(("name", "env"), [("sac", "CartPole-v1"), ("td3", world("Dials"))])
def test_sac_and_td3_refuse_choices(name, env, train):
    (run,) = train(quick(name, env), may_fail=True)
    assert "Choose PPO or DQN" in run.record().refusal[0].message


def test_the_mask_of_taxis_twin_is_gymnasiums():
    trainer, taxi = build(quick("dqn", "Taxi-v4")), gym.make("Taxi-v4").unwrapped
    seen = trainer.learner.collector.collect(trainer.learner.act, 50).next_observations[0]
    assert [row[1:].tolist() for row in seen] == [taxi.action_mask(int(row[0])).tolist() for row in seen]
