import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance, TokenIndexer
from allennlp.data.token_indexers import SingleIdTokenIndexer

from hierparse import files
from hierparse.data.fields import SentenceField, WordsField
from hierparse.errors import InputError
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sampling import hold_out, sample_sentences
from hierparse.treebank.sentence import Sentence

logger = logging.getLogger(__name__)

_SENTENCES_TO_INSPECT = 1_000


@DatasetReader.register("hierparse_treebank")
class TreebankReader(DatasetReader):
    """Reads CoNLL-U and CoNLL-X from a file, a glob, a URL or a list of them.

    As `hierparse.plugin.TreebankReader` it also registers the rest of the plugin, so that a config
    and its archive need no `--include-package`. A data path of the form `{path: ..., part:
    'train'}` or `part: 'dev'` names a part of a seeded split.

    token_indexers: how words become tensors. Tokens carry UPOS as `pos_` and XPOS as `tag_`.
    fraction: the share of sentences to keep. Give a `validation_dataset_reader` without this
        option, since that reader reads dev and everything that is predicted.
    seed: chooses those sentences. With one seed, a smaller fraction is a subset of a larger one.
    """

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        fraction: float = 1.0,
        seed: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        if not 0 < fraction <= 1:
            raise ConfigurationError(f"fraction must be above 0 and at most 1, not {fraction}")
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self.fraction = fraction
        self.seed = seed

    def _read(self, file_path: Any) -> Iterator[Instance]:
        named = file_path if isinstance(file_path, Mapping) else {"path": file_path}
        sentences = self._sentences(named["path"], named.get("part"))
        if self.fraction < 1:
            sentences = sample_sentences(list(sentences), self.fraction, self.seed)
        return map(self.text_to_instance, self.shard_iterable(sentences))

    def _sentences(self, paths: Any, part: str | None) -> Iterable[Sentence]:
        return _read_files(paths) if part is None else _read_part(paths, part)

    def text_to_instance(self, sentence: Sentence) -> Instance:
        return Instance({"words": WordsField(sentence), "sentences": SentenceField(sentence)})

    def apply_token_indexers(self, instance: Instance) -> None:
        instance["words"].token_indexers = self.token_indexers


def training_files(paths: Any) -> list[str]:
    """What a file, a glob, a URL or a list of them stands for."""
    patterns = paths if isinstance(paths, list) else [paths]
    return [path for pattern in patterns for path in files.expand(pattern)]


def _read_files(paths: Any) -> Iterable[Sentence]:
    for path in training_files(paths):
        yield from with_empty_columns_noted(read_treebank(path))


def _read_part(path: Any, part: str) -> Iterable[Sentence]:
    if part not in ("train", "dev"):
        raise ConfigurationError(f"a part is 'train' or 'dev', not {part!r}")
    sentences = list(_read_files(path))
    if len(sentences) < 2:
        raise InputError(path, None, "it needs two sentences or more to hold some out for dev")
    training, dev = hold_out(sentences)
    if part == "dev":
        logger.info("Dev is %d sentences held out from the %d given.", len(dev), len(sentences))
    return training if part == "train" else dev


def with_empty_columns_noted(file: Iterable[Sentence]) -> Iterator[Sentence]:
    """Tells a file without XPOS or FEATS from words whose right value is `_`.

    A column that is `_` throughout the start of a file is unannotated wherever it is `_`.
    """
    sentences = iter(file)
    start = list(itertools.islice(sentences, _SENTENCES_TO_INSPECT))
    empty = [column for column in ("xpos", "feats") if all(_lacks(s, column) for s in start)]
    for sentence in itertools.chain(start, sentences):
        lacking = tuple(column for column in empty if _lacks(sentence, column))
        yield replace(sentence, unannotated=lacking) if lacking else sentence


def _lacks(sentence: Sentence, column: str) -> bool:
    return set(sentence.column(column)) <= {BLANK}
