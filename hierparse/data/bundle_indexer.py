from collections.abc import Mapping
from typing import TypeVar

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

Value = TypeVar("Value")


@TokenIndexer.register("hierparse_bundle")
class BundleIndexer(TokenIndexer):
    """Several indexers as one, for an embedder made of parts. Registered as `hierparse_bundle`.

    parts: an indexer for each part of the embedder, under the same name. Bundles may nest.
    """

    def __init__(self, parts: dict[str, TokenIndexer]) -> None:
        super().__init__()
        if any("/" in name for name in parts):
            raise ConfigurationError(f"the name of a part cannot hold a slash: {list(parts)}")
        self.parts = parts

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for indexer in self.parts.values():
            indexer.count_vocab_items(token, counter)

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        parts = {name: i.tokens_to_indices(tokens, vocabulary) for name, i in self.parts.items()}
        return {"words": len(tokens), **parts_to_keys(parts)}

    def get_padding_lengths(self, indexed_tokens: IndexedTokenList) -> dict[str, int]:
        parts = keys_to_parts(indexed_tokens)
        lengths = {name: i.get_padding_lengths(parts[name]) for name, i in self.parts.items()}
        return {"words": indexed_tokens["words"], **parts_to_keys(lengths)}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        parts, lengths = keys_to_parts(tokens), keys_to_parts(padding_lengths)
        tensors = {
            name: indexer.as_padded_tensor_dict(parts[name], lengths[name])
            for name, indexer in self.parts.items()
        }
        # First, because AllenNLP's own models take their mask from the first flat tensor.
        word_mask = torch.arange(padding_lengths["words"]) < tokens["words"]
        return {"word_mask": word_mask, **parts_to_keys(tensors)}


def parts_to_keys(parts: Mapping[str, Mapping[str, Value]]) -> dict[str, Value]:
    return {f"{name}/{key}": value for name, part in parts.items() for key, value in part.items()}


def keys_to_parts(flat: Mapping[str, Value]) -> dict[str, dict[str, Value]]:
    parts: dict[str, dict[str, Value]] = {}
    for path, value in flat.items():
        name, slash, key = path.partition("/")
        if slash:
            parts.setdefault(name, {})[key] = value
    return parts
