"""On a GPU the sampler draws several tokens between looks, and must still give the CPU's responses."""

import pytest

from workbench.models.loading import load_model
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
