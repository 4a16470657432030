"""ELMo in a graph. ONNX has no LSTM with a projection, so one traced step runs in a loop."""

from dataclasses import asdict
from functools import partial
from typing import Any

import torch
from torch import Tensor

from hierparse.annotation.bilm_lexicon import SENTENCE_END, SENTENCE_START
from hierparse.annotation.featuriser import ElmoInput
from hierparse.export.graph import INT64, Graph
from hierparse.export.tracing import BATCH, example_words, trace
from hierparse.token_embedders.bilm.network import BiLm

_RIGHTWARD, _LEFTWARD = 0, 1


def elmo_tokens(graph: Graph, bilm: BiLm, name: str) -> tuple[ElmoInput, str]:
    """How words become ids, and layer 0 as (distinct words, projection_dim)."""
    sizes, tokens = bilm.architecture, bilm.tokens
    widest_filter = max(width for width, _ in sizes.filters) if sizes.character_dim else 0
    given = ElmoInput(
        name, asdict(bilm.lexicon), sizes.max_characters, widest_filter, sizes.word_dim > 0
    )
    examples = {
        graph.input(key, INT64, ids.ndim): torch.from_numpy(ids)
        for key, ids in given.arrays(["any", "two"]).items()
    }

    def encode(word_ids: Tensor, character_ids: Tensor) -> Tensor:
        pooled = tokens.convolve(character_ids, sizes.max_characters) if widest_filter else None
        return tokens.combine(word_ids, pooled)

    return given, trace(graph, tokens, encode, examples)[0]


def elmo_in_context(graph: Graph, embedder: Any, tokens: str, lengths: str) -> str:
    """Adds the nodes from layer 0 to the embedder's output, both (words, batch, dim)."""
    bilm, depth = embedder.bilm, max(embedder.layers)
    lengths = graph.node("Cast", lengths, to=INT64)

    def mirrored(value: str) -> str:
        return graph.node("ReverseSequence", value, lengths)

    rightward = _layers(graph, bilm, _RIGHTWARD, tokens, depth)
    leftward = _layers(graph, bilm, _LEFTWARD, mirrored(tokens), depth)
    example = example_words(2 * bilm.architecture.projection_dim)
    layers = [
        graph.node("Concat", rightward[k], mirrored(leftward[k]), axis=-1) for k in embedder.layers
    ]

    def mix(*layers: Tensor) -> Tensor:
        mixed = embedder.mix(embedder.normalised(torch.stack(layers).flatten(1, 2)))
        return mixed.view(layers[0].size(0), layers[0].size(1), -1)

    return trace(graph, embedder, mix, {layer: example.clone() for layer in layers})[0]


def _layers(graph: Graph, bilm: BiLm, direction: int, tokens: str, depth: int) -> list[str]:
    """Layers 0 to `depth` in one direction. The state after the boundary symbol is a constant."""
    batch = graph.node("Shape", tokens, start=1, end=2)
    rows = graph.node("Concat", batch, graph.constant([1]), axis=0)
    boundaries = bilm.tokens([SENTENCE_START, SENTENCE_END])[:, None]
    layers = [tokens]
    for layer, state in zip(bilm.layers[:depth], bilm.states_after(boundaries), strict=False):
        start = (graph.node("Expand", graph.floats(part[direction]), rows) for part in state)
        *_, outputs = graph.scan(partial(_step, layer, direction), *start, layers[-1])
        layers.append(graph.node("Add", outputs, layers[-1]) if len(layers) > 1 else outputs)
    return layers


def _step(layer: Any, direction: int, graph: Graph, output: str, cell: str, word: str) -> list[str]:
    def advance(output: Tensor, cell: Tensor, word: Tensor) -> tuple[Tensor, Tensor]:
        weight = torch.cat([layer.input_weight, layer.state_weight], 1)[direction]
        gates = torch.cat([word, output], -1) @ weight + layer.bias[direction]
        return layer.advance(gates, cell, lambda cells: cells @ layer.projection[direction])

    dim, cells = layer.architecture.projection_dim, layer.architecture.cell_dim
    sizes = {output: dim, cell: cells, word: dim}
    examples = {name: torch.zeros(BATCH, size) for name, size in sizes.items()}
    output, cell = trace(graph, layer, advance, examples)
    return [output, cell, output]
