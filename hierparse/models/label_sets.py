"""The codecs for the labels that the training data put in the vocabulary."""

from collections.abc import Mapping
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from hierparse.annotation.codecs import CODECS, codec_from_settings
from hierparse.annotation.codecs.codec import Codec
from hierparse.annotation.codecs.labels import RelationSet
from hierparse.data.fields import UNDER_ROOT, UNDER_WORD, label_namespace
from hierparse.data.vocabulary_record import read_record


def tag_sets(
    vocab: Vocabulary, columns: list[str], kinds: Optional[Mapping[str, str]] = None
) -> list[Codec]:
    """For those of `columns` that hold something other than `_`. `kinds` replaces a default."""
    kinds = kinds or {}
    if unknown := {*columns, *kinds} - set(CODECS):
        raise ConfigurationError(f"columns must be among {tuple(CODECS)}, not {sorted(unknown)}")
    codecs = [_codec(vocab, column, _codec_class(column, kinds.get(column))) for column in columns]
    return [codec for codec in codecs if codec is not None]


def relation_set(vocab: Vocabulary) -> RelationSet:
    labels = _labels(vocab, label_namespace("deprel"))
    if not labels:
        raise ConfigurationError("the training data has no trees: it is empty, or DEPREL is all _")
    return RelationSet("deprel", labels, _labels(vocab, UNDER_ROOT), _labels(vocab, UNDER_WORD))


def _codec_class(column: str, kind: str | None) -> type[Codec]:
    for choice in CODECS[column]:
        if kind in (None, choice.kind):
            return choice
    choices = [choice.kind for choice in CODECS[column]]
    raise ConfigurationError(f"the codec of {column} must be one of {choices}, not {kind!r}")


def _codec(vocab: Vocabulary, column: str, codec: type[Codec]) -> Codec | None:
    """An archive's codec is never learned again, for a later release might learn another."""
    labels = _labels(vocab, label_namespace(column))
    for settings in read_record(vocab).codecs:
        if (settings["kind"], settings["column"], settings["labels"]) == (
            codec.kind,
            column,
            labels,
        ):
            return codec_from_settings(settings)
    return codec.learn(column, labels, has_upos=bool(_labels(vocab, label_namespace("upos"))))


def _labels(vocab: Vocabulary, namespace: str) -> list[str]:
    # Merely asking for a missing namespace would make an empty one, which AllenNLP cannot save.
    if namespace not in vocab.get_namespaces():
        return []
    labels = vocab.get_index_to_token_vocabulary(namespace)
    return [labels[index] for index in range(len(labels))]
