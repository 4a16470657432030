"""The indexers of characters, affixes, tags and pieces, and the bundle that holds several."""

import itertools
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Optional, TypeVar

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers import (
    PretrainedTransformerMismatchedIndexer,
    SingleIdTokenIndexer,
)

from hierparse.annotation.featuriser import affix_ids, affixes, character_ids, require_tags, shorten
from hierparse.encoder.pieces import NO_SPAN, Framing
from hierparse.text.typography import plain
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

TOKEN_FEATURES = {"upos": "pos_", "xpos": "tag_"}
LANGUAGE_FEATURE = "ent_type_"  # a `Token` has no place of its own for it
LANGUAGE_NAMESPACE = "languages"

_BYTE_LEVEL_SPACE = "Ġ"
_REMEMBERED_WORDS = 200_000

Value = TypeVar("Value")


class RaggedIndexer(TokenIndexer):
    """The base of indexers that give each word a list of ids: (words, width), padded with 0.

    `WordsField` calls `encode` once for a batch. The rest serves AllenNLP's own `TextField`.
    """

    key: str  # the embedder's argument

    def encode(self, words: Sequence[str], vocab: Vocabulary) -> np.ndarray:
        raise NotImplementedError

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {self.key: self.encode([token.text for token in tokens], vocabulary)}

    def get_padding_lengths(self, indexed_tokens: IndexedTokenList) -> dict[str, int]:
        (array,) = indexed_tokens.values()
        return {"words": len(array), "width": array.shape[1]}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        ((name, array),) = tokens.items()
        padded = np.zeros((padding_lengths["words"], padding_lengths["width"]), dtype=np.int64)
        padded[: len(array), : array.shape[1]] = array
        return {name: torch.from_numpy(padded)}


@TokenIndexer.register("hierparse_characters")
class CharacterIndexer(RaggedIndexer):
    """Each word's character ids.

    namespace: the vocabulary of characters.
    max_characters: a longer word loses its middle, which keeps its prefix and its suffix.
    """

    key = "token_characters"

    def __init__(self, namespace: str = "token_characters", max_characters: int = 32) -> None:
        super().__init__()
        if max_characters < 2:
            raise ConfigurationError(f"max_characters must be at least 2, not {max_characters}")
        self.namespace = namespace
        self.max_characters = max_characters

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for character in shorten(token.text, self.max_characters):
            counter[self.namespace][character] += 1

    def encode(self, words: Sequence[str], vocab: Vocabulary) -> np.ndarray:
        ids = vocab.get_token_to_index_vocabulary(self.namespace)
        return character_ids(words, ids, ids[vocab._oov_token], self.max_characters)


@TokenIndexer.register("hierparse_affixes")
class AffixIndexer(RaggedIndexer):
    """The ids of a word's last one to five letters, of its first one to three, and of its shape.

    namespace: the vocabulary of affixes and shapes.
    """

    key = "affixes"

    def __init__(self, namespace: str = "affixes") -> None:
        super().__init__()
        self.namespace = namespace

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for affix in affixes(token.text):
            counter[self.namespace][affix] += 1

    def encode(self, words: Sequence[str], vocab: Vocabulary) -> np.ndarray:
        return affix_ids(words, vocab.get_token_to_index_vocabulary(self.namespace))


@TokenIndexer.register("hierparse_tags")
class TagIndexer(SingleIdTokenIndexer):
    """The tags given in the input.

    column: `upos` or `xpos`. The ids are in the namespace `given_upos` or `given_xpos`.
    """

    def __init__(self, column: str) -> None:
        if column not in TOKEN_FEATURES:
            raise ConfigurationError(f"column must be upos or xpos, not {column!r}")
        super().__init__(f"given_{column}", feature_name=TOKEN_FEATURES[column])


@TokenIndexer.register("hierparse_language")
class LanguageIndexer(SingleIdTokenIndexer):
    """The language of each word's sentence, which `hierparse_multilingual` reads.

    The ids are in the namespace `languages`. The unknown entry stands for any other language.
    """

    def __init__(self) -> None:
        super().__init__(LANGUAGE_NAMESPACE, feature_name=LANGUAGE_FEATURE, default_value="")

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        if token.ent_type_:
            super().count_vocab_items(token, counter)


def given_tags(vocab: Vocabulary) -> dict[str, set[str]]:
    """For each column that the model takes as input, the tags that training saw there."""
    reserved = {vocab._padding_token, vocab._oov_token}
    return {
        column: vocab.get_token_to_index_vocabulary(f"given_{column}").keys() - reserved
        for column in TOKEN_FEATURES
        if f"given_{column}" in vocab.get_namespaces()
    }


def required_tags(vocab: Vocabulary) -> list[str]:
    """The columns that the model takes as input, and in which every training word had a tag."""
    return [column for column, tags in given_tags(vocab).items() if BLANK not in tags]


def require_given_tags(sentences: list[Sentence], vocab: Vocabulary) -> None:
    for column in required_tags(vocab):
        require_tags(sentences, column)


@TokenIndexer.register("hierparse_pieces")
class PieceIndexer(PretrainedTransformerMismatchedIndexer):
    """Splits words into a transformer's pieces.

    It is AllenNLP's `pretrained_transformer_mismatched`, with the same arguments, except that a
    byte-level tokenizer such as RoBERTa's gets a space before each word, as in running text.
    `add_prefix_space` would do that for some of them, and makes other tokenizers load differently.

    model_name: a name on the hub, or a folder.
    namespace: where AllenNLP lists the pieces.
    max_length: longer sentences are cut into segments of this many pieces.
    tokenizer_kwargs: arguments for the Hugging Face tokenizer.
    """

    def __init__(
        self,
        model_name: str,
        namespace: str = "tags",
        max_length: Optional[int] = None,
        tokenizer_kwargs: Optional[dict[str, Any]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(model_name, namespace, max_length, tokenizer_kwargs, **kwargs)
        tokenizer, limit = self._allennlp_tokenizer, max_length or sys.maxsize
        start, end = tokenizer.single_sequence_start_tokens, tokenizer.single_sequence_end_tokens
        self.framing = Framing([t.text_id for t in start], [t.text_id for t in end], limit)
        self._types = Framing([t.type_id for t in start], [t.type_id for t in end], limit)
        self.prefix = " " * (_BYTE_LEVEL_SPACE in "".join(self._tokenizer.tokenize("a a")))
        self._pieces: dict[str, list[int]] = {}

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        """AllenNLP's own trusts `build_inputs_with_special_tokens`, which some tokenizers lack."""
        self._matched_indexer._add_encoding_to_vocabulary_if_needed(vocabulary)
        return self._indices(*self.split([[token.text for token in tokens]]))

    def arrays(self, sentences: Sequence[Sequence[str]]) -> dict[str, np.ndarray]:
        """The indices of a whole batch, padded as AllenNLP would pad them."""
        indexed, arrays = list(map(self._indices, self.split(sentences))), {}
        for key in indexed[0]:
            lengths = np.array([len(indices[key]) for indices in indexed])
            values = np.array([value for indices in indexed for value in indices[key]])
            shape = len(lengths), lengths.max(), *values.shape[1:]
            arrays[key] = np.zeros(shape, bool if key.endswith("mask") else np.int64)
            arrays[key][np.arange(lengths.max()) < lengths[:, None]] = values
        return arrays

    def split(self, sentences: Sequence[Sequence[str]]) -> list[list[list[int]]]:
        """The pieces of each word of these sentences."""
        found = {word: self._pieces.get(word, []) for word in itertools.chain(*sentences)}
        if new := [word for word, pieces in found.items() if not pieces]:
            spelled = [self.prefix + plain(word) for word in new]
            ids = self._tokenizer(spelled, add_special_tokens=False)["input_ids"]
            found.update(zip(new, ids, strict=True))
            room = max(_REMEMBERED_WORDS - len(self._pieces), 0)
            self._pieces.update(zip(new[:room], ids, strict=False))
        return [[found[word] for word in words] for words in sentences]

    def _indices(self, words: Sequence[Sequence[int]]) -> IndexedTokenList:
        pieces = list(itertools.chain.from_iterable(words))
        ids = list(itertools.chain.from_iterable(self.framing.segments(pieces)))
        start, end, limit = self.framing
        firsts = itertools.accumulate(map(len, words), initial=len(start))
        return {
            "token_ids": ids,
            "mask": [True] * len(words),
            "type_ids": list(
                itertools.chain.from_iterable(self._types.segments([0] * len(pieces)))
            ),
            "offsets": [
                (first, first + len(word) - 1) if word else NO_SPAN
                for first, word in zip(firsts, words, strict=False)
            ],
            "wordpiece_mask": [True] * (len(start) + len(pieces) + len(end)),
            **({} if limit == sys.maxsize else {"segment_concat_mask": [True] * len(ids)}),
        }


@TokenIndexer.register("hierparse_bundle")
class BundleIndexer(TokenIndexer):
    """Several indexers as one, for an embedder made of parts.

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
