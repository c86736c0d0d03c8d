"""Steps laid end to end as an LSTM reads them: in sequences, each from the memory that it began with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from workbench.control.envs.spaces import Array


@dataclass(frozen=True)
class Sequences:
    """A sequence is a run of one episode's steps. Each field has a row for each step."""

    features: Tensor
    memories: Mapping[str, Tensor]
    """The actor's and the critic's (h, c) before the step, [samples, 2, size]."""
    starts: Array
    """Whether a sequence begins at the step. It stays in numpy, so that no shape depends on the device."""

    def __getitem__(self, rows: Array) -> "Sequences":
        """`rows` holds whole sequences."""
        places = torch.from_numpy(rows).to(self.features.device)
        memories = {role: memory[places] for role, memory in self.memories.items()}
        return Sequences(self.features[places], memories, self.starts[rows])

    def through(self, lstm: nn.LSTM, inputs: Tensor, role: str) -> Tensor:
        """The LSTM's output at each step. It reads the sequences side by side, padded at their ends."""
        firsts, sequence = np.flatnonzero(self.starts), self.starts.cumsum() - 1
        position = np.arange(len(sequence)) - firsts[sequence]
        places = torch.from_numpy(position * len(firsts) + sequence).to(inputs.device)
        padded = inputs.new_zeros((position.max() + 1) * len(firsts), inputs.shape[1]).index_copy(
            0, places, inputs
        )
        memory = self.memories[role][torch.from_numpy(firsts).to(inputs.device)].transpose(0, 1).contiguous()
        outputs, _ = lstm(padded.unflatten(0, (-1, len(firsts))), (memory[:1], memory[1:]))
        return outputs.flatten(0, 1).index_select(0, places)

    def shuffled(self, size: int, random: np.random.Generator) -> Iterator[Array]:
        """The rows of each minibatch: whole sequences in a random order, about `size` steps of them."""
        sequences = np.split(np.arange(len(self.starts)), np.flatnonzero(self.starts)[1:])
        rows = np.concatenate([sequences[index] for index in random.permutation(len(sequences))])
        firsts = np.flatnonzero(self.starts[rows])
        # A sequence joins the minibatch in which its middle falls.
        minibatch = (firsts + np.diff(firsts, append=len(rows)) // 2) // size
        yield from np.split(rows, firsts[1:][np.diff(minibatch) > 0])
