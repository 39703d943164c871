"""The network of `cliworker.core.routing._network` in PyTorch, which can learn."""

import torch
from torch import Tensor, nn

_EMBEDDING, _MEMORY, _HIDDEN = 64, 128, 96
_DROPOUT, _FORGOTTEN_TRAITS = 0.25, 0.08
_LABEL_DOUBT = 0.02
_NUDGE = 0.7

Side = tuple[Tensor, Tensor]
"""Embedding rows, and where each sequence ends."""


class Network(nn.Module):
    def __init__(self, traits: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(traits, _EMBEDDING, padding_idx=0)
        self.embedding.weight.data *= 0.05
        self.before = nn.LSTM(_EMBEDDING, _MEMORY, batch_first=True)
        self.after = nn.LSTM(_EMBEDDING, _MEMORY, batch_first=True)
        self.hidden = nn.Linear(2 * _MEMORY, _HIDDEN)
        self.verdict = nn.Linear(_HIDDEN, 1)
        self.dropout = nn.Dropout(_DROPOUT)

    def learn(self, sides: list[Side], asked: Tensor) -> None:
        """Gather gradients for a batch, and again with its words nudged the most misleading way."""
        embedded = [self._embed(*side) for side in sides]
        ends = [end for _, end in sides]
        for each in embedded:
            each.retain_grad()
        self._loss(embedded, ends, asked).backward(retain_graph=True)
        size = sum(each.grad.square().sum((1, 2), keepdim=True) for each in embedded).sqrt()
        nudged = [each + _NUDGE * each.grad / (size + 1e-12) for each in embedded]
        self._loss(nudged, ends, asked).backward()

    def _embed(self, rows: Tensor, ends: Tensor) -> Tensor:
        """Some traits are hidden, as those of a new word would be; never the name's."""
        kept = torch.rand(rows.shape) > _FORGOTTEN_TRAITS
        kept[torch.arange(len(ends)), ends] = True
        return self.embedding(rows * kept).sum(2)

    def _loss(self, embedded: list[Tensor], ends: list[Tensor], asked: Tensor) -> Tensor:
        seen = [
            lstm(self.dropout(side))[0][torch.arange(len(end)), end]
            for lstm, side, end in zip((self.before, self.after), embedded, ends, strict=True)
        ]
        logits = self.verdict(self.hidden(self.dropout(torch.cat(seen, 1))).relu())[:, 0]
        targets = asked.clamp(_LABEL_DOUBT, 1 - _LABEL_DOUBT)
        return nn.functional.binary_cross_entropy_with_logits(logits, targets)
