"""Made-up inputs for an export's graphs, since a model keeps no sentence of its treebank."""

from collections.abc import Mapping, Sequence

import numpy as np

from hierparse.exports.inputs import ElmoInput, Input
from hierparse.onnx_sessions import open_session
from hierparse.tokenization.trained.features import feature_sizes
from hierparse.tokenization.trained.inventory import Inventory

Sample = dict[str, np.ndarray]

_WORDS, _BATCH = 20, 100


def graph_samples(
    graphs: Mapping[str, bytes], inputs: Sequence[Input | ElmoInput]
) -> dict[str, Sample]:
    """Sentences drawn from the vocabulary, as each graph up to the encoder gets them."""
    random, columns = np.random.default_rng(0), {}
    for given in sorted(inputs, key=lambda given: len(given.entries)):  # words outdo characters
        entries = list(filter(None, given.entries))
        columns[given.column] = [
            entries[k] for k in random.integers(len(entries), size=_WORDS * _BATCH)
        ]
    sample: Sample = {}
    for given in inputs:
        sample |= given.arrays(columns[given.column])
    samples = {}
    for name in filter(graphs.__contains__, ("embedder", "context")):
        samples[name] = sample
        (vectors,) = open_session(graphs[name]).run(None, sample)
        sample = {"words": vectors.reshape(_WORDS, _BATCH, -1), "lengths": _lengths()}
    return samples | {"encoder": sample}


def tokenizer_sample(inventory: Inventory) -> Sample:
    sizes = list(feature_sizes(inventory).values())
    features = np.random.default_rng(0).integers(sizes, size=(_WORDS, _BATCH, len(sizes)))
    return {"features": features.astype(np.int32), "lengths": _lengths()}


def _lengths() -> np.ndarray:
    return np.full(_BATCH, _WORDS, np.int32)
