"""The two fields of an instance: the words that a model reads, and the sentence itself."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Token, TokenIndexer, Vocabulary
from allennlp.data.fields import MetadataField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from torch import Tensor

from hierparse.annotation.codecs import CODECS
from hierparse.annotation.featuriser import (
    WordTypes,
    input_column,
    with_padding,
    word_ids,
)
from hierparse.data.indexers import (
    LANGUAGE_FEATURE,
    TOKEN_FEATURES,
    AffixIndexer,
    BundleIndexer,
    CharacterIndexer,
    LanguageIndexer,
    PieceIndexer,
    TagIndexer,
    parts_to_keys,
)
from hierparse.data.spelling_indexer import SpellingIndexer
from hierparse.text.addresses import is_address
from hierparse.text.typography import plain
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

UNDER_ROOT, UNDER_WORD = "deprel_under_root", "deprel_under_word"

# A field, and the tensors of those of its indexers that went AllenNLP's way.
Unbatched = tuple["WordsField", TextFieldTensors]

FEATURE_OF_COLUMN = {"form": "text", "language": LANGUAGE_FEATURE, **TOKEN_FEATURES}
_COLUMN_OF_FEATURE = {feature: column for column, feature in FEATURE_OF_COLUMN.items()}


def label_namespace(column: str, language: str = ANY_LANGUAGE) -> str:
    return f"{language}.{column}_labels" if language else f"{column}_labels"


class SentenceField(MetadataField):
    """Hands the model the sentence as it was read, and counts its labels for the vocabulary."""

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        sentence = self.metadata

        def count(column: str, label: str) -> None:
            counter[label_namespace(column, sentence.language)][label] += 1

        for column, (codec, *_) in CODECS.items():
            for entry in codec.entries(sentence, column):
                count(column, entry)
        for head, relation in zip(sentence.column("head"), sentence.column("deprel"), strict=True):
            if relation != BLANK:
                count("deprel", relation)
                if head != BLANK:
                    count(UNDER_ROOT if head == "0" else UNDER_WORD, relation)

    def human_readable_repr(self) -> Any:
        return self.metadata.to_conllu()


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
            words = zip(*map(self.column, ("form", "upos", "xpos", "language")), strict=True)
            self._tokens = [
                Token(plain(form), pos_=upos, tag_=xpos, ent_type_=language)
                for form, upos, xpos, language in words
            ]
        return self._tokens

    @tokens.setter
    def tokens(self, tokens: list[Token]) -> None:
        self._tokens = tokens

    def __len__(self) -> int:
        return len(self._sentence if self._tokens is None else self._tokens)

    def column(self, name: str) -> list[str]:
        """A reader may have changed the tokens, so once they exist, the column comes from them."""
        if self._tokens is None:
            return input_column(self._sentence, name)
        return [getattr(token, FEATURE_OF_COLUMN[name]) for token in self._tokens]

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        words = [token for token in self.tokens if not is_address(token.text)]
        TextField(words, self.token_indexers).count_vocab_items(counter)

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
    sentences: Sequence[WordsField],
    indexers: Mapping[str, TokenIndexer],
    vocab: Vocabulary,
    others: TextFieldTensors,
) -> TextFieldTensors:
    """A batch's tensors. `others` has those of the indexers that the featuriser does not know."""
    types_in = cache(lambda column: WordTypes([sentence.column(column) for sentence in sentences]))
    word_mask = torch.from_numpy(types_in("form").positions() >= 0)

    def tensors_of(indexer: TokenIndexer, path: str) -> dict[str, Tensor]:
        if type(indexer) is BundleIndexer:
            parts = {name: tensors_of(i, f"{path}/{name}") for name, i in indexer.parts.items()}
            return {"word_mask": word_mask, **parts_to_keys(parts)}
        if type(indexer) is PieceIndexer:
            arrays = indexer.arrays([sentence.column("form") for sentence in sentences])
            return {key: torch.from_numpy(array) for key, array in arrays.items()}
        column = featurised_column(indexer)
        return featurise(indexer, types_in(column), vocab) if column else others[path]

    return {name: tensors_of(indexer, name) for name, indexer in indexers.items()}


def featurised_column(indexer: TokenIndexer) -> str | None:
    """The column that an indexer reads, or None if the featuriser cannot do its work.

    Types are compared exactly, since a subclass may compute something else.
    """
    if type(indexer) in (AffixIndexer, CharacterIndexer, PieceIndexer, SpellingIndexer):
        return "form"
    if type(indexer) not in (SingleIdTokenIndexer, TagIndexer, LanguageIndexer):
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
    values = (
        list(map(plain, types.values)) if featurised_column(indexer) == "form" else types.values
    )
    if isinstance(indexer, SingleIdTokenIndexer):
        key, ids = "tokens", vocab.get_token_to_index_vocabulary(indexer.namespace)
        by_type = word_ids(values, ids, ids[vocab._oov_token], indexer.lowercase_tokens)
    else:
        key, by_type = indexer.key, indexer.encode(values, vocab)
    return {key: torch.from_numpy(with_padding(by_type)[types.positions()])}
