"""cardfold/compiled/network.py in floating point, and the way from one to the other."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from cardfold.compiled.network import ON, ONE, WIDTH
from training.encoding import Sets

ABSENT = -1e4  # the score of a place that has no item


class Model(nn.Module):
    def __init__(self, context: int, item: int, width: int = WIDTH, outputs: int = 1) -> None:
        super().__init__()
        self.context = nn.Linear(context, width)
        self.first = nn.Linear(item, width, bias=False)
        self.context_to_item = nn.Linear(width, width)
        self.context_to_summary = nn.Linear(width, width)
        self.pool_to_summary = nn.Linear(width, width, bias=False)
        self.summary_to_item = nn.Linear(width, width)
        self.second = nn.Linear(width, width, bias=False)
        self.third = nn.Linear(width, width)
        self.score = nn.Linear(width, outputs)

    def forward(self, sets: Sets) -> Tensor:
        """A row of scores for each set."""
        rows = torch.full((len(sets.contexts), int(sets.places.max()) + 1), ABSENT)
        return rows.index_put_((sets.owners, sets.places), self.outputs(sets)[:, 0])

    def outputs(self, sets: Sets) -> Tensor:
        """A row for each item. It works in place where it can, as memory is the limit."""
        owners, counts = sets.owners, sets.owners.bincount()
        context = self.context(sets.contexts / ON).relu_()
        first = self.context_to_item(context).index_select(0, owners)
        first = first.addmm_(sets.items, self.first.weight.T / ON).relu_()
        pool = torch.zeros_like(context).index_add_(0, owners, first) / counts[:, None]
        summary = self.context_to_summary(context).add_(self.pool_to_summary(pool)).relu_()
        second = self.summary_to_item(summary).index_select(0, owners)
        second = second.addmm_(first, self.second.weight.T).relu_()
        outputs: Tensor = self.score(self.third(second).relu_())
        return outputs


def widened(scores: Tensor, places: int) -> Tensor:
    return nn.functional.pad(scores, (0, places - scores.shape[1]), value=ABSENT)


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
