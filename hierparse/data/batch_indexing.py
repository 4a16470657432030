"""Runs the featuriser on a whole batch, in place of the indexers that are thin over it."""

from collections.abc import Iterator, Mapping

import torch
from allennlp.data import TokenIndexer, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer
from torch import Tensor

from hierparse.data.bundle_indexer import BundleIndexer
from hierparse.data.character_indexer import CharacterIndexer
from hierparse.data.spelling_indexer import SpellingIndexer
from hierparse.data.tag_indexer import TOKEN_FEATURES, TagIndexer
from hierparse.features.ids import word_ids
from hierparse.features.word_types import WordTypes, with_padding
from hierparse.modules.word_types import SpelledTensor, Spellings

FEATURE_OF_COLUMN = {"form": "text", **TOKEN_FEATURES}
_COLUMN_OF_FEATURE = {feature: column for column, feature in FEATURE_OF_COLUMN.items()}


def featurised_column(indexer: TokenIndexer) -> str | None:
    """The column that an indexer reads, or None if the featuriser cannot do its work.

    Types are compared exactly, since a subclass may compute something else.
    """
    if type(indexer) in (CharacterIndexer, SpellingIndexer):
        return "form"
    if type(indexer) not in (SingleIdTokenIndexer, TagIndexer):
        return None
    adds_tokens = indexer._start_tokens or indexer._end_tokens or indexer._token_min_padding_length
    has_unknown = indexer.namespace and not indexer.namespace.endswith(("tags", "labels"))
    return (
        _COLUMN_OF_FEATURE.get(indexer._feature_name) if has_unknown and not adds_tokens else None
    )


def leaves(indexers: Mapping[str, TokenIndexer]) -> Iterator[tuple[str, TokenIndexer]]:
    """Every indexer other than a bundle, under a path such as `tokens/characters`."""
    for name, indexer in indexers.items():
        if type(indexer) is BundleIndexer:
            yield from ((f"{name}/{path}", leaf) for path, leaf in leaves(indexer.parts))
        else:
            yield name, indexer


def featurise(indexer: TokenIndexer, types: WordTypes[str], vocab: Vocabulary) -> dict[str, Tensor]:
    """The tensors that AllenNLP would make with this indexer, given its `featurised_column`."""
    positions = types.positions()
    if isinstance(indexer, SingleIdTokenIndexer):
        ids = vocab.get_token_to_index_vocabulary(indexer.namespace)
        by_type = word_ids(types.values, ids, ids[vocab._oov_token], indexer.lowercase_tokens)
        return {"tokens": torch.from_numpy(with_padding(by_type)[positions])}
    words, rows = [*types.values, ""], with_padding(indexer.encode(types.values, vocab))
    # An embedding cannot take the negative position of padding.
    return {indexer.key: SpelledTensor.of(Spellings(words, rows, positions % len(words)))}
