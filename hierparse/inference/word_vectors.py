"""Context-free word vectors, from a vector file, a biLM or a trained model's embedder."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from hierparse.errors import InputError
from hierparse.evaluation.word_map import Embed
from hierparse.files import PathLike
from hierparse.files.vectors import look_up, read_vectors
from hierparse.inference.archives import load_predictor
from hierparse.inference.plugins import import_plugins
from hierparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from torch import nn

    from hierparse.predictors.sentence_predictor import SentencePredictor

_BATCH_WORDS = 500


def from_vector_file(path: PathLike) -> Embed:
    words, table = read_vectors(path)
    rows = {word: row for row, word in enumerate(words, start=1)}
    table = np.concatenate([np.zeros_like(table[:1]), table])
    return lambda words: table[[look_up(word, rows) or 0 for word in words]]


def from_bilm(path: PathLike, layer: int = 0) -> Embed:
    """Each word is embedded as a sentence of its own. Layer 0 is the token encoder's output."""
    import_plugins()
    from hierparse.token_embedders.bilm.pretrained import read_bilm

    bilm = read_bilm(path).eval()
    if not 0 <= layer <= bilm.architecture.layers:
        raise InputError(path, None, f"it has layers 0 to {bilm.architecture.layers}, not {layer}")

    def embed(words: list[str]) -> np.ndarray:
        embedded = (bilm.embed([[word] for word in batch], layer) for batch in _batches(words))
        return np.stack([layers[layer, 0].numpy() for batch in embedded for layers in batch])

    return embed


def from_model(path: PathLike, part: str | None = None) -> Embed:
    """Each word is embedded as a sentence of its own. `part` names one part of the embedder."""
    predictor = load_predictor(path, cuda_device=-1)
    embedder = predictor.model.text_field_embedder
    parts = {
        name.rpartition("token_embedder_")[2]: module
        for name, module in embedder.named_modules()
        if name.rpartition(".")[2].startswith("token_embedder_")
    }
    if part is not None and part not in parts:
        raise InputError(path, None, f"its embedder has the parts {sorted(parts)}, not {part!r}")
    return partial(_embed, predictor, embedder if part is None else parts[part])


def _embed(predictor: "SentencePredictor", module: "nn.Module", words: list[str]) -> np.ndarray:
    import torch

    vectors: list[np.ndarray] = []
    hook = module.register_forward_hook(lambda _, __, output: vectors.append(output[:, 0].numpy()))
    try:
        for some in _batches(words):
            sentences = [Sentence.from_words([word]) for word in some]
            with torch.no_grad():
                predictor.model.text_field_embedder(predictor.scorer.to_tensors(sentences)["words"])
    finally:
        hook.remove()
    return np.concatenate(vectors)


def _batches(words: list[str]) -> list[list[str]]:
    return [words[start : start + _BATCH_WORDS] for start in range(0, len(words), _BATCH_WORDS)]
