"""The codecs for the labels that the training data put in the vocabulary."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from hierparse.annotation.codecs import CODECS, codec_from_settings
from hierparse.annotation.codecs.codec import Codec
from hierparse.annotation.codecs.labels import RelationSet
from hierparse.data.fields import UNDER_ROOT, UNDER_WORD, label_namespace
from hierparse.data.vocabulary_record import read_record
from hierparse.languages.names import language_code
from hierparse.treebank.sentence import ANY_LANGUAGE


def languages_of(vocab: Vocabulary) -> list[str]:
    """The languages with labels of their own. A one-language model has only `ANY_LANGUAGE`."""
    labelled = (name for name in vocab.get_namespaces() if name.endswith("_labels"))
    named = {name.rpartition(".")[0] for name in labelled}
    return sorted({ANY_LANGUAGE, *named, *read_record(vocab).languages})


def tag_sets(
    vocab: Vocabulary,
    columns: list[str],
    kinds: Optional[Mapping[str, str]] = None,
    language: str = ANY_LANGUAGE,
) -> list[Codec]:
    """A codec for each column that holds something other than `_`. `kinds` replaces defaults."""
    kinds = kinds or {}
    if unknown := {*columns, *kinds} - set(CODECS):
        raise ConfigurationError(f"columns must be among {tuple(CODECS)}, not {sorted(unknown)}")
    stored = read_record(vocab).of_language(language).codecs
    codecs = [_codec(vocab, c, _codec_class(c, kinds.get(c)), language, stored) for c in columns]
    return [codec for codec in codecs if codec is not None]


def relation_set(vocab: Vocabulary, language: str = ANY_LANGUAGE) -> RelationSet:
    labels = [_labels(vocab, name, language) for name in ("deprel", UNDER_ROOT, UNDER_WORD)]
    if labels[0]:
        return RelationSet("deprel", *labels)
    if stored := read_record(vocab).of_language(language).relations:
        return RelationSet(**stored)
    whose = f" of {language}" if language else ""
    raise ConfigurationError(
        f"the training data{whose} has no trees: it is empty, or DEPREL is all _"
    )


def shared_scores(codecs: Iterable[Codec]) -> dict[Hashable, int]:
    """The place of each score in a layer that serves all of these. What they share has one."""
    names = dict.fromkeys(name for codec in codecs for name in codec.score_names())
    return {name: place for place, name in enumerate(names)}


def forget_labels_of_languages(vocab: Vocabulary) -> None:
    """Once the record has them. They would take as much room again."""
    for namespace in vocab.get_namespaces():
        if "." in namespace and namespace.endswith("_labels"):
            del vocab._token_to_index[namespace], vocab._index_to_token[namespace]


def _codec_class(column: str, kind: str | None) -> type[Codec]:
    for choice in CODECS[column]:
        if kind in (None, choice.kind):
            return choice
    choices = [choice.kind for choice in CODECS[column]]
    raise ConfigurationError(f"the codec of {column} must be one of {choices}, not {kind!r}")


def _codec(
    vocab: Vocabulary, column: str, codec: type[Codec], language: str, stored: list[dict]
) -> Codec | None:
    """An archive's codec is never learned again, for a later release might learn another."""
    labels = _labels(vocab, column, language)
    for settings in stored:
        is_same_kind = (settings["kind"], settings["column"]) == (codec.kind, column)
        if is_same_kind and labels in ([], settings["labels"]):
            return codec_from_settings(settings)
    # Fine-tuning knows its language by now, which saves fitting the lemmas' weights again for it.
    code = language_code(read_record(vocab).about.get("language") or "")
    return codec.learn(column, labels, bool(_labels(vocab, "upos", language)), code)


def _labels(vocab: Vocabulary, column: str, language: str) -> list[str]:
    namespace = label_namespace(column, language)
    # Merely asking for a missing namespace would make an empty one, which AllenNLP cannot save.
    if namespace not in vocab.get_namespaces():
        return []
    labels = vocab.get_index_to_token_vocabulary(namespace)
    return [labels[index] for index in range(len(labels))]
