"""Train routing's network on `messages/`, and write its weights into the package."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from training import corpus
from training.examples import Example, examples, varied
from training.network import Network, Side
from training.rewording import reworded

from cliworker.core.routing._network import WEIGHTS, numbered

_EPOCHS, _BATCH = 20, 64
_PEAK_RATE, _DECAY = 5e-3, 0.1
_FEWEST_SIGHTINGS = 8


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)  # The layers are too small to gain from more.
    # A mistake on a plain message is the one that people meet, so those count three times.
    messages = corpus.messages([*corpus.TRAINING, corpus.PLAIN, corpus.PLAIN])
    messages += [each for message in corpus.messages(corpus.TRAINING) for each in reworded(message)]
    taught = [example for message in messages for example in examples(message)]
    traits = _traits(taught)
    network = _train(taught, {trait: row for row, trait in enumerate(traits)})
    weights = {name: values.half().numpy() for name, values in network.state_dict().items()}
    np.savez_compressed(WEIGHTS, vocabulary=traits, messages=corpus.digest(), **weights)


def _traits(taught: Sequence[Example]) -> list[str]:
    sides = (side for example in taught for side in example.context)
    seen = Counter(trait for side in sides for token in side for trait in token if trait)
    return ["", *(trait for trait, count in seen.items() if count >= _FEWEST_SIGHTINGS)]


def _train(taught: Sequence[Example], vocabulary: Mapping[str, int]) -> Network:
    network = Network(len(vocabulary))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    steps = _EPOCHS * math.ceil(len(taught) / _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _PEAK_RATE, steps, pct_start=0.15)
    for epoch in range(1, _EPOCHS + 1):
        print(f"Epoch {epoch} of {_EPOCHS}", flush=True)
        for batch in _batches([varied(example, taught) for example in taught]):
            optimizer.zero_grad()
            network.learn(*_tensors(batch, vocabulary))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
    return network


def _batches(epoch: list[Example]) -> list[list[Example]]:
    """Examples of like lengths go together, which saves padding."""
    random.shuffle(epoch)
    epoch.sort(key=lambda example: [len(side) // 4 for side in example.context])
    batches = [epoch[start : start + _BATCH] for start in range(0, len(epoch), _BATCH)]
    return random.sample(batches, len(batches))


def _tensors(
    batch: Sequence[Example], vocabulary: Mapping[str, int]
) -> tuple[list[Side], torch.Tensor]:
    contexts, asked = zip(*batch, strict=True)
    sides = (numbered(side, vocabulary) for side in zip(*contexts, strict=True))
    tensors = [(torch.from_numpy(rows), torch.from_numpy(ends)) for rows, ends in sides]
    return tensors, torch.tensor(asked).float()


main()
