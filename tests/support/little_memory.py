"""A device that has room for only so many texts at a time."""

from contextlib import contextmanager

import pytest
import torch

from workbench.language.trainers import base
from workbench.models import forward, sampling


@contextmanager
def room_for(rows):
    """A pair is two texts. A pass with gradients fails as late as it can: in the middle of `backward`."""
    errors, sizes, texts_in_a_row = [], [], []
    hidden_states, reader, load_policy = forward.hidden_states, sampling.next_token_reader, base.load_policy

    def run_out(*_):
        errors.append(1)
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    def cramped_states(network, tokens, wanted):
        sizes.append(len(tokens) // texts_in_a_row[-1])
        if sizes[-1] > rows and not torch.is_grad_enabled():
            run_out()
        return hidden_states(network, tokens, wanted)

    def cramped_reader(network, prompts):
        return run_out() if len(prompts) > rows else reader(network, prompts)

    def load_with_room(context, *others):
        texts_in_a_row.append(2 if context.settings.data_kind == "preference" else 1)
        patch.setattr(forward, "hidden_states", hidden_states)
        policy = load_policy(context, *others)
        patch.setattr(forward, "hidden_states", cramped_states)
        policy.trainable()[0].register_hook(lambda _: run_out() if sizes[-1] > rows else None)
        return policy

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(base, "load_policy", load_with_room)
        patch.setattr(sampling, "next_token_reader", cramped_reader)
        yield errors
