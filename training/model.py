"""cardfold/compiled/network.py in floating point, and the way from one to the other."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cardfold.compiled.network import ON, ONE, WIDTH

ABSENT = -1e4  # the score of a place that has no item
# Where the CPU can multiply in bfloat16, that is several times as fast.
FLOAT = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Sets(NamedTuple):
    """Many sets of items, each with its context. Rows beyond the real ones are padding."""

    contexts: Tensor
    items: Tensor
    owners: Tensor  # for each item, its set
    places: Tensor  # for each real item, its place in that set
    counts: Tensor
    size: int


class Model(nn.Module):
    def __init__(self, context: int, item: int) -> None:
        super().__init__()
        self.context = nn.Linear(context, WIDTH)
        self.first = nn.Linear(item, WIDTH, bias=False)
        self.context_to_item = nn.Linear(WIDTH, WIDTH)
        self.context_to_summary = nn.Linear(WIDTH, WIDTH)
        self.pool_to_summary = nn.Linear(WIDTH, WIDTH, bias=False)
        self.summary_to_item = nn.Linear(WIDTH, WIDTH)
        self.second = nn.Linear(WIDTH, WIDTH, bias=False)
        self.third = nn.Linear(WIDTH, WIDTH)
        self.score = nn.Linear(WIDTH, 1)

    def forward(self, sets: Sets) -> Tensor:
        """A row of scores for each set."""
        owners = sets.owners
        with torch.autocast("cpu", torch.bfloat16, enabled=FLOAT is torch.bfloat16):
            context = _read(self.context, sets.contexts).relu_()
            first = _read(self.first, sets.items)
            first = first.add_(self.context_to_item(context).index_select(0, owners)).relu_()
            pool = torch.zeros_like(context).index_add_(0, owners, first) / sets.counts
            summary = self.context_to_summary(context).add_(self.pool_to_summary(pool)).relu_()
            second = self.second(first).add_(self.summary_to_item(summary).index_select(0, owners))
            scores = self.score(self.third(second.relu_()).relu_())
        real = len(sets.places)
        rows = torch.full((sets.size, int(sets.places.max()) + 1), ABSENT)
        return rows.index_put_((owners[:real], sets.places), scores[:real, 0].float())


def _read(layer: nn.Linear, features: Tensor) -> Tensor:
    return nn.functional.linear(features.to(FLOAT), layer.weight / ON, layer.bias)


def save(model: Model, path: Path, context: int, item: int) -> None:
    """In fixed point, with the weights of only the first so many features."""
    weights = model.state_dict()
    weights["context.weight"] = weights["context.weight"][:, :context]
    weights["first.weight"] = weights["first.weight"][:, :item]
    path.parent.mkdir(parents=True, exist_ok=True)
    rounded = {name: (ONE * w).round().to(torch.int16).numpy() for name, w in weights.items()}
    np.savez_compressed(path, allow_pickle=False, **rounded)


def load(model: Model, path: Path) -> Model:
    with np.load(path) as saved:
        for name, weights in model.state_dict().items():
            weights.zero_()[..., : saved[name].shape[-1]] = torch.from_numpy(saved[name] / ONE)
    return model


class Learner:
    """Muon for the matrices, and Adam for the rest."""

    def __init__(self, model: Model) -> None:
        self.model = model
        matrices = [p for p in model.parameters() if p.ndim == 2 and len(p) > 1]
        others = [p for p in model.parameters() if p.ndim < 2 or len(p) == 1]
        self.optimisers: tuple[torch.optim.Optimizer, ...] = (
            torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.Adam(others, fused=True),
        )

    def descend(self, loss: Tensor, rate: float) -> None:
        self.model.zero_grad()
        torch.autograd.backward(loss)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
