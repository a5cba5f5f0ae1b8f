"""Muon for a model's matrices, and Adam for the rest.

PyTorch's own Muon counts in bfloat16, which on a CPU without it takes a fifth of all training.
"""

import torch
from torch import Tensor

from cardfold.compiled.network import FEATURES
from training.model import Model

MOMENTUM = 0.95
DECAY = 0.05


class Optimiser:
    def __init__(self, model: Model) -> None:
        self.model = model
        last = model.score.weight
        self._matrices = [p for p in model.parameters() if p.ndim == 2 and p is not last]
        others = [p for p in model.parameters() if p.ndim < 2 or p is last]
        self._adam = torch.optim.Adam(others, fused=True)
        # Padded to one shape, so that they are all worked on at once.
        self._momenta = torch.zeros(len(self._matrices), len(self._matrices[0]), FEATURES)

    def descend(self, loss: Tensor, rate: float) -> None:
        self.model.zero_grad()
        torch.autograd.backward(loss)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        with torch.no_grad():
            for matrix, step in zip(self._matrices, self._steps(), strict=True):
                as_large_as_adams = 0.2 * max(matrix.shape) ** 0.5
                matrix.mul_(1 - rate * DECAY)
                matrix.sub_(step[:, : matrix.shape[1]], alpha=rate * as_large_as_adams)

    def _steps(self) -> Tensor:
        gradients = torch.zeros_like(self._momenta)
        for padded, matrix in zip(gradients, self._matrices, strict=True):
            assert matrix.grad is not None
            padded[:, : matrix.shape[1]] = matrix.grad
        self._momenta.lerp_(gradients, 1 - MOMENTUM)
        return _orthogonal(gradients.lerp(self._momenta, MOMENTUM))


def _orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz, with Muon's coefficients: every singular value ends near 1."""
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices
