"""On a GPU the sampler draws several tokens between looks, and must still give the CPU's responses."""

import pytest
import torch

from tests.models.test_slots import calls_tool, tool
from workbench.models.loading import load_model
from workbench.models.networks import fast_paths
from workbench.models.sampling import Decoding, row_seeds, sample

pytestmark = pytest.mark.gpu

PROMPTS = [(3,), (4, 5, 6), (4, 5, 6), (5, 3), (7, 7, 7, 7, 7, 7)]


@pytest.mark.parametrize(
    ("decoding", "stop"),
    [
        (Decoding(21, (0,)), None),
        (Decoding(21, (), 0.7, max_length=19), None),
        (Decoding(11, (0,), 0), None),
        (Decoding(21, ()), lambda row, response: response[-1] == row or len(response) == 8),
    ],
    ids=["end token", "room", "greedy", "rule"],
)
def test_responses_and_their_ends_are_those_of_the_cpu(tiny, store, gpu, decoding, stop):
    name = tiny("language", "ppo")["task"]["model"]
    ours, theirs = (
        sample(load_model(name, store, device).network, PROMPTS, decoding, row_seeds(1, 5), stop=stop)
        for device in (gpu.torch, "cpu")
    )
    assert ours == theirs and max(map(len, ours)) > 2


def test_slots_that_are_refilled_and_grow_give_the_responses_of_the_cpu(tiny, store, gpu, monkeypatch):
    monkeypatch.setattr("workbench.models.slots._SPARE_PLACES", 15)
    name, decoding = tiny("language", "ppo")["task"]["model"], Decoding(12, (0,), max_length=24)
    ours, theirs = (load_model(name, store, device).network for device in (gpu.torch, "cpu"))
    replays, replay = [], torch.cuda.CUDAGraph.replay
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda graph: replays.append(replay(graph)))
    arguments = (PROMPTS, decoding, row_seeds(1, 5), 3, calls_tool, tool)
    assert fast_paths(ours).caching == "slots"
    assert sample(ours, *arguments) == sample(theirs, *arguments)
    assert bool(replays) == ours.device.type.startswith("cuda")
