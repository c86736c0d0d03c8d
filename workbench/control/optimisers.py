"""Adam and RMSprop over a stack, with each member's gradient clipped on its own."""

from collections.abc import Sequence

import torch
from torch import Tensor

# The functions, because building a torch.optim.Optimizer takes seconds to import the compiler.
from torch.optim.adam import adam
from torch.optim.rmsprop import rmsprop

from workbench.control.networks import Network


class Adam:
    def __init__(self, networks: Sequence[Network], max_gradient_norm: float, epsilon: float = 1e-5) -> None:
        self._weights = [network.weights for network in networks]
        self._max_norm, self._epsilon = max_gradient_norm, epsilon
        self._means = [torch.zeros_like(weights) for weights in self._weights]
        self._squares = [torch.zeros_like(weights) for weights in self._weights]
        self._counts = [torch.zeros((), device=weights.device) for weights in self._weights]

    def minimise(self, losses: Tensor, rates: Sequence[float]) -> Tensor:
        """One step down each member's loss. No member's weights reach another's loss, so a sum serves."""
        losses.sum().backward()
        return self.step(rates)

    @torch.no_grad()
    def step(self, rates: Sequence[float]) -> Tensor:
        """Apply and clear the gradients, and return each member's gradient norm before clipping."""
        gradients = [weights.grad for weights in self._weights if weights.grad is not None]
        norms = torch.stack([torch.linalg.vector_norm(gradient, dim=1) for gradient in gradients])
        norm = norms[0] if len(norms) == 1 else (norms * norms).sum(0).sqrt()
        if self._max_norm:
            scale = (self._max_norm / (norm + 1e-6)).clamp_(max=1).unsqueeze(1)
            for gradient in gradients:
                gradient.mul_(scale)
        state = (self._weights, gradients, self._means, self._squares)
        if len(set(rates)) == 1:
            self._update(*state, self._counts, rates[0])
        else:
            # Members that play whole episodes stand at different points of a schedule.
            for member, rate in enumerate(rates):
                weights, slopes, means, squares = ([tensor[member] for tensor in part] for part in state)
                self._update(weights, slopes, means, squares, [count.clone() for count in self._counts], rate)
            for count in self._counts:
                count.add_(1)
        for stacked in self._weights:
            stacked.grad = None
        return norm

    def _update(
        self,
        weights: list[Tensor],
        gradients: list[Tensor],
        means: list[Tensor],
        squares: list[Tensor],
        counts: list[Tensor],
        rate: float,
    ) -> None:
        adam(
            weights, gradients, means, squares, [], counts,
            fused=True, lr=rate, beta1=0.9, beta2=0.999, eps=self._epsilon,
            amsgrad=False, weight_decay=0, maximize=False,
        )  # fmt: skip


class RmsProp(Adam):
    """Adam without its momentum or its bias correction."""

    def _update(
        self,
        weights: list[Tensor],
        gradients: list[Tensor],
        means: list[Tensor],
        squares: list[Tensor],
        counts: list[Tensor],
        rate: float,
    ) -> None:
        rmsprop(
            weights, gradients, squares, [], [], counts,
            foreach=False, lr=rate, alpha=0.99, eps=self._epsilon,
            weight_decay=0, momentum=0, centered=False,
        )  # fmt: skip
