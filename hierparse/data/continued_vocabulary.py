import logging
from collections import Counter, defaultdict
from collections.abc import Iterable

from allennlp.data import Instance, Vocabulary

from hierparse.data.sentence_field import UNDER_ROOT, UNDER_WORD
from hierparse.data.starting_point import read_starting_point
from hierparse.data.vocabulary_record import update_record

logger = logging.getLogger(__name__)

_NAMES = {
    "tokens": "words",
    "token_characters": "characters",
    "lemma_labels": "pairs of a word and its lemma",
    "deprel_labels": "relations",
}
_MOST_LISTED = 12


@Vocabulary.register("hierparse_continued", constructor="from_start")
class ContinuedVocabulary(Vocabulary):
    """An archive's vocabulary, followed by what the new data adds.

    Registered as `hierparse_continued`.

    pretrained_file: the archive to start from.
    """

    @classmethod
    def from_start(cls, instances: Iterable[Instance], pretrained_file: str) -> Vocabulary:
        vocab, recipe = read_starting_point(pretrained_file)
        old_sizes = {name: vocab.get_vocab_size(name) for name in vocab.get_namespaces()}
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for instance in instances:
            instance.count_vocab_items(counts)
        vocab._extend(counts, min_count=recipe["min_count"])
        for namespace in sorted(counts.keys() - {UNDER_ROOT, UNDER_WORD}):
            entries = list(vocab.get_token_to_index_vocabulary(namespace))
            _log_added(namespace, entries[old_sizes.get(namespace, 0) :])
        update_record(vocab, recipe=recipe, calibration=None)
        return vocab


def _log_added(namespace: str, added: list[str]) -> None:
    if added:
        name = _NAMES.get(namespace, namespace.replace("_", " "))
        is_listed = len(added) <= _MOST_LISTED and namespace != "lemma_labels"
        logger.info("New %s: %s", name, " ".join(added) if is_listed else len(added))
