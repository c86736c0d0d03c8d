"""Adam and RMSprop over a stack, with each member's gradient clipped on its own."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.linalg import vector_norm

from workbench.control.networks.stacked_mlp import Network
from workbench.control.trainers.state import SavedState, State, copies

Rows = list[Tensor]


class Adam:
    """Calls torch's kernel itself: a torch.optim.Optimizer takes seconds to build and triples a step."""

    def __init__(self, networks: Sequence[Network], max_gradient_norm: float, epsilon: float = 1e-5) -> None:
        self._networks, self._weights = networks, [network.weights for network in networks]
        self._max_norm, self._epsilon = max_gradient_norm, epsilon
        self._means = [torch.zeros_like(weights) for weights in self._weights]
        self._squares = [torch.zeros_like(weights) for weights in self._weights]
        self._count = torch.zeros((), device=self._weights[0].device)

    def minimize(self, losses: Tensor, rates: Sequence[float]) -> Tensor:
        """One step down each member's loss. Returns each one's gradient norm before clipping."""
        # No member's weights reach another's loss, so the sum gives each its own gradient.
        losses.sum().backward()
        gradients = [network.backpropagate() for network in self._networks]
        norms = [vector_norm(gradient, dim=1, keepdim=True) for gradient in gradients]
        norm = norms[0] if len(norms) == 1 else vector_norm(torch.cat(norms, dim=1), dim=1, keepdim=True)
        # Looking first would make a GPU wait, but spares a CPU a pass over the gradient.
        if self._max_norm and (not norm.is_cpu or any(own > self._max_norm for (own,) in norm.tolist())):
            excess = (norm / self._max_norm).clamp_(min=1)
            for gradient in gradients:
                gradient.div_(excess)
        self._count.add_(1)
        state = (self._weights, gradients, self._means, self._squares)
        if len(set(rates)) == 1:
            self._update(rates[0], *state)
        else:
            # Members that play whole episodes stand at different points of a schedule.
            for member, rate in enumerate(rates):
                self._update(rate, *([tensor[member] for tensor in part] for part in state))
        return norm.squeeze(1)

    def state(self, member: int) -> State:
        return copies(self._rows(member))

    def restore(self, member: int, saved: SavedState) -> None:
        saved.copy_into(self._rows(member))

    def _rows(self, member: int) -> dict[str, Tensor]:
        rows = {"count": self._count}
        for index, (means, squares) in enumerate(zip(self._means, self._squares, strict=True)):
            rows |= {f"{index}.means": means[member], f"{index}.squares": squares[member]}
        return rows

    def _update(self, rate: float, weights: Rows, gradients: Rows, means: Rows, squares: Rows) -> None:
        torch._fused_adam_(
            weights, gradients, means, squares, [], [self._count] * len(weights),
            lr=rate, beta1=0.9, beta2=0.999, eps=self._epsilon, weight_decay=0, amsgrad=False, maximize=False,
        )  # fmt: skip


class RmsProp(Adam):
    """Adam without its momentum or its bias correction."""

    def _update(self, rate: float, weights: Rows, gradients: Rows, means: Rows, squares: Rows) -> None:
        for weight, gradient, square in zip(weights, gradients, squares, strict=True):
            square.mul_(0.99).addcmul_(gradient, gradient, value=0.01)
            weight.addcdiv_(gradient, square.sqrt().add_(self._epsilon), value=-rate)
