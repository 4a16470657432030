from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Token, TokenIndexer, Vocabulary
from allennlp.data.fields import TextField
from torch import Tensor

from hierparse.data.batch_indexing import FEATURE_OF_COLUMN, featurise, featurised_column, leaves
from hierparse.data.bundle_indexer import BundleIndexer, parts_to_keys
from hierparse.features.word_types import WordTypes
from hierparse.treebank.sentence import FORM, UPOS, XPOS, Sentence

# A field, and the tensors of those of its indexers that went AllenNLP's way.
Unbatched = tuple["WordsField", TextFieldTensors]


class WordsField(TextField):
    """A sentence's words. A batch of these has the tensors of a batch of `TextField`s.

    The featuriser makes them, once for each distinct word of the batch. Only an indexer that it
    does not know is given `Token`s and called sentence by sentence.
    """

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._tokens: Optional[list[Token]] = None
        self._token_indexers = self._indexed_tokens = None
        self._others = TextField([], {})

    @property
    def tokens(self) -> list[Token]:
        if self._tokens is None:
            words = self._sentence.words
            self._tokens = [Token(word[FORM], pos_=word[UPOS], tag_=word[XPOS]) for word in words]
        return self._tokens

    @tokens.setter
    def tokens(self, tokens: list[Token]) -> None:
        self._tokens = tokens

    def __len__(self) -> int:
        return len(self._sentence if self._tokens is None else self._tokens)

    def column(self, name: str) -> list[str]:
        """From the tokens if anyone has asked for them, for a reader may have changed them."""
        if self._tokens is None:
            return self._sentence.column(name)
        return [getattr(token, FEATURE_OF_COLUMN[name]) for token in self._tokens]

    def index(self, vocab: Vocabulary) -> None:
        self._vocab = vocab
        others = {path: i for path, i in leaves(self.token_indexers) if not featurised_column(i)}
        self._others = TextField(self.tokens if others else [], others)
        self._others.index(vocab)

    def get_padding_lengths(self) -> dict[str, int]:
        return dict(self._others.get_padding_lengths())

    def as_tensor(self, padding_lengths: dict[str, int]) -> Unbatched:
        return self, self._others.as_tensor(padding_lengths)

    def batch_tensors(self, tensor_list: list[Unbatched]) -> TextFieldTensors:
        fields, others = zip(*tensor_list, strict=True)
        by_path = self._others.batch_tensors(others)
        return word_tensors(fields, self.token_indexers, self._vocab, by_path)

    def duplicate(self) -> Any:
        copy = WordsField(self._sentence)
        copy.tokens, copy._token_indexers = super().duplicate().tokens, self._token_indexers
        for name in vars(self).keys() - {"_tokens"}:
            setattr(copy, name, getattr(self, name))
        return copy


def word_tensors(
    sentences: Sequence[Sentence | WordsField],
    indexers: Mapping[str, TokenIndexer],
    vocab: Vocabulary,
    others: TextFieldTensors | None = None,
) -> TextFieldTensors:
    """A batch's tensors. `others` has those of the indexers that the featuriser does not know."""
    by_path = dict(others or {})
    types_in = cache(lambda column: WordTypes([sentence.column(column) for sentence in sentences]))
    for path, indexer in leaves(indexers):
        if column := featurised_column(indexer):
            by_path[path] = featurise(indexer, types_in(column), vocab)
    word_mask = torch.from_numpy(types_in("form").positions() >= 0)
    return _bundled(indexers, by_path, word_mask)


def _bundled(
    indexers: Mapping[str, TokenIndexer], by_path: TextFieldTensors, mask: Tensor, prefix: str = ""
) -> TextFieldTensors:
    """Each indexer's tensors, with a bundle's put together from those of its parts."""
    tensors = {}
    for name, indexer in indexers.items():
        if type(indexer) is BundleIndexer:
            parts = _bundled(indexer.parts, by_path, mask, f"{prefix}{name}/")
            tensors[name] = {"word_mask": mask, **parts_to_keys(parts)}
        else:
            tensors[name] = by_path[prefix + name]
    return tensors
