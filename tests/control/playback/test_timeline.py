from types import SimpleNamespace

import gymnasium as gym

from workbench.control.envs.inspection import list_environments
from workbench.control.playback.timeline import EpisodeTrace


def frame(step, reward, value, ending=""):
    return SimpleNamespace(step=step, reward=reward, value=value, ending=ending)


def test_a_timeline_shows_what_was_played_where_an_environment_ignores_its_seed():
    trace = EpisodeTrace(0, [0.0, 1.0, 1.0, 1.0], [3.0, 2.0, 1.0, 0.0])
    trace.follow(frame(1, 1.0, 2.0))
    assert len(trace.rewards) == 4
    trace.follow(frame(2, -5.0, 0.5))
    trace.follow(frame(3, 2.0, 0.0, "terminated"))
    assert (trace.rewards, trace.values) == ([0.0, 1.0, -5.0, 2.0], [3.0, 2.0, 0.5, 0.0])


def test_an_environment_from_an_entry_point_is_listed_without_being_imported(monkeypatch):
    added = {"Orchard-v0": "no_such_package.orchard:Orchard"}
    monkeypatch.setattr("workbench.control.envs.plugins.installed", lambda group: added)
    try:
        assert {"Orchard-v0", "CartPole-v1"} <= set(list_environments())
    finally:
        gym.registry.pop("Orchard-v0", None)
