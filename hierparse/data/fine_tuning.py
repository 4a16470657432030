"""The archive that fine-tuning starts from, and the reader and vocabulary that go on from it."""

import json
import logging
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Optional

from allennlp.common import Params
from allennlp.data import DatasetReader, Instance, Vocabulary
from allennlp.models.model import remove_keys_from_params

from hierparse import files
from hierparse.annotation.codecs.lemmas.examples import not_overruled
from hierparse.data.archive_guard import guarded, is_guarding
from hierparse.data.fields import UNDER_ROOT, UNDER_WORD, label_namespace
from hierparse.data.multilingual_reader import MultilingualReader
from hierparse.data.one_language import continue_in_language
from hierparse.data.treebank_reader import TreebankReader
from hierparse.data.vocabulary_record import read_record, update_record
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
from hierparse.files.model_archive import (
    VOCABULARY,
    UnpackedArchive,
    stored_model,
    unpacked_archive,
)
from hierparse.languages.catalogue import (
    DEFAULT_MODEL,
    MODEL_OF_ALL_LANGUAGES,
    MODELS,
    bundled_model,
)
from hierparse.record import ARCHIVE_PATH, EXPORT_PATH, Record, Settings, with_ancestor

logger = logging.getLogger(__name__)

_NAMES = {
    "tokens": "words",
    "token_characters": "characters",
    "lemma_labels": "pairs of a word and its lemma",
    "deprel_labels": "relations",
}
_LEMMAS = label_namespace("lemma")
_MOST_LISTED = 12


class StartingPoint(NamedTuple):
    """`recipe` is all of the archive's config that its fine-tuned descendants need."""

    vocab: Vocabulary
    recipe: Settings


@contextmanager
def starting_archive(path: PathLike) -> Iterator[UnpackedArchive]:
    """An empty path stands for the default model."""
    if is_guarding.get():
        raise HierparseError("it is a fine-tuned model without the recipe of its original")
    bundled = bundled_model(path) if path else MODELS[DEFAULT_MODEL]
    if bundled and not bundled.archive.exists():
        cause = (
            f"this model comes without an archive. Fine-tune `{MODEL_OF_ALL_LANGUAGES}`, and let "
            "the result teach a small model with `hierparse distill`"
        )
        raise InputError(path, None, cause)
    model = bundled.archive if bundled else stored_model(path)
    if files.is_zip(model):
        raise InputError(path, None, "this is an export; name the model.tar.gz that it came from")
    with unpacked_archive(model) as unpacked:
        if bundled and bundled.language is None:
            _add_languages(bundled.export, unpacked.folder / ARCHIVE_PATH)
        yield unpacked


def _add_languages(export: Path, stored: Path) -> None:
    """A bundled archive lacks its languages' own fields, since they are half of its export."""
    with zipfile.ZipFile(export) as members:
        languages = json.loads(members.read(EXPORT_PATH))["languages"]
    record = Record.from_settings(json.loads(stored.read_bytes()))
    stored.write_text(replace(record, languages=languages).to_line() + "\n", "utf-8")


def read_starting_point(path: PathLike) -> StartingPoint:
    with starting_archive(path) as archive:
        vocab = Vocabulary.from_files(archive.folder / VOCABULARY)
    record = read_record(vocab)
    about = with_ancestor(record.about, "parents", files.file_name(path or DEFAULT_MODEL))
    update_record(vocab, about=about)
    return StartingPoint(vocab, record.recipe or _recipe(archive.config))


def _recipe(config: Settings) -> Settings:
    model = Params(config["model"])
    remove_keys_from_params(model)  # they are private, and no longer needed
    return {
        "reader": config.get("validation_dataset_reader", config["dataset_reader"]),
        "model": model.as_dict(quiet=True),
        "min_count": config.get("vocabulary", {}).get("min_count"),
        "validation_metric": config["trainer"].get("validation_metric", "-loss"),
    }


@DatasetReader.register("hierparse_continued")
class ContinuedReader(TreebankReader):
    """A `hierparse_treebank` with the indexers of the model that is fine-tuned.

    pretrained_file: the archive to start from. The new archive does not need this file.
    """

    def __init__(
        self, pretrained_file: str, serialization_dir: Optional[str] = None, **kwargs: Any
    ) -> None:
        if serialization_dir is not None and Path(serialization_dir, ARCHIVE_PATH).exists():
            vocab = Vocabulary.from_files(Path(serialization_dir, "vocabulary"))
            recipe = read_record(vocab).recipe
        else:
            recipe = read_starting_point(pretrained_file).recipe
        with guarded():
            original = DatasetReader.from_params(Params(recipe["reader"]).duplicate())
        if type(original) not in (TreebankReader, MultilingualReader):
            raise InputError(pretrained_file, None, "it was not trained with hierparse_treebank")
        kwargs["token_indexers"] = original.token_indexers
        super().__init__(**kwargs)


@Vocabulary.register("hierparse_continued", constructor="from_start")
class ContinuedVocabulary(Vocabulary):
    """An archive's vocabulary, followed by what the new data adds.

    pretrained_file: the archive to start from.
    language: the language of the new data. By default it is detected from the words. A multilingual
        model becomes a model of that language alone.
    """

    @classmethod
    def from_start(
        cls, instances: Iterable[Instance], pretrained_file: str, language: Optional[str] = None
    ) -> Vocabulary:
        vocab, recipe = read_starting_point(pretrained_file)
        instances = list(instances)
        treebank = [i["sentences"].metadata for i in instances if "sentences" in i]
        if (start := continue_in_language(vocab, treebank, language)) is not None:
            recipe = {**recipe, "language": start}
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for instance in instances:
            instance.count_vocab_items(counts)
        _drop_overruled_lemmas(vocab, counts.get(_LEMMAS, ()))
        old_sizes = {name: vocab.get_vocab_size(name) for name in vocab.get_namespaces()}
        recipe = {**recipe, "new_labels": _share_of_new_labels(counts, vocab)}
        vocab._extend(counts, min_count=recipe["min_count"])
        for namespace in sorted(
            counts.keys() - set(map(label_namespace, (UNDER_ROOT, UNDER_WORD)))
        ):
            entries = list(vocab.get_token_to_index_vocabulary(namespace))
            _log_added(namespace, entries[old_sizes.get(namespace, 0) :])
        update_record(vocab, recipe=recipe)
        return vocab


def _drop_overruled_lemmas(vocab: Vocabulary, new: Collection[str]) -> None:
    if new and _LEMMAS in vocab.get_namespaces():
        kept = not_overruled(list(vocab.get_token_to_index_vocabulary(_LEMMAS)), new)
        del vocab._token_to_index[_LEMMAS], vocab._index_to_token[_LEMMAS]
        vocab.add_tokens_to_namespace(kept, _LEMMAS)


def _share_of_new_labels(counts: Mapping[str, Counter[str]], vocab: Vocabulary) -> float:
    """The share of words with a new UPOS, or with a new relation if that is larger."""
    shares = [0.0]
    for namespace in counts.keys() & set(map(label_namespace, ("upos", "deprel"))):
        known, seen = vocab.get_token_to_index_vocabulary(namespace), counts[namespace]
        shares.append(sum(seen[label] for label in seen if label not in known) / seen.total())
    return max(shares)


def _log_added(namespace: str, added: list[str]) -> None:
    if added:
        name = _NAMES.get(namespace, namespace.replace("_", " "))
        is_listed = len(added) <= _MOST_LISTED and namespace != "lemma_labels"
        logger.info("New %s: %s", name, " ".join(added) if is_listed else len(added))
