"""The label sets that the training data put in the vocabulary."""

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from hierparse.annotation.labels import LabelSet, RelationSet
from hierparse.data.sentence_field import UNDER_ROOT, UNDER_WORD, label_namespace
from hierparse.treebank.sentence import BLANK, TAG_COLUMNS


def tag_sets(vocab: Vocabulary, columns: list[str]) -> list[LabelSet]:
    """Those of `columns` that hold something other than `_`."""
    if unknown := set(columns) - set(TAG_COLUMNS):
        raise ConfigurationError(f"columns must be among {TAG_COLUMNS}, not {sorted(unknown)}")
    sets = [LabelSet(column, _labels(vocab, label_namespace(column))) for column in columns]
    return [tags for tags in sets if set(tags.labels) - {BLANK}]


def relation_set(vocab: Vocabulary) -> RelationSet:
    labels = _labels(vocab, label_namespace("deprel"))
    if not labels:
        raise ConfigurationError("the training data has no trees: it is empty, or DEPREL is all _")
    return RelationSet("deprel", labels, _labels(vocab, UNDER_ROOT), _labels(vocab, UNDER_WORD))


def _labels(vocab: Vocabulary, namespace: str) -> list[str]:
    labels = vocab.get_index_to_token_vocabulary(namespace)
    return [labels[index] for index in range(len(labels))]
