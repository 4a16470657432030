"""The batches and the vocabulary of a student, which learns from a teacher's output."""

import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import lazy_groups_of
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict, Token, Vocabulary
from allennlp.data.data_loaders.data_collator import allennlp_collate
from allennlp.data.fields import MetadataField, TextField
from allennlp.data.samplers import BatchSampler
from allennlp.nn.util import move_to_device

from hierparse.annotation.lessons import lessons_beside, teacher_record
from hierparse.data.fields import label_namespace
from hierparse.data.loaders import SwappingDataLoader
from hierparse.data.one_language import take_labels
from hierparse.data.treebank_reader import training_files
from hierparse.errors import InputError
from hierparse.text.addresses import is_address
from hierparse.text.typography import plain
from hierparse.treebank.careless import in_lower_case, without_last_mark

_WORDS = "tokens"  # their namespace


@DataLoader.register("hierparse_distilling")
class DistillingDataLoader(DataLoader):
    """Streams a teacher's output, with the treebank's batches spread among its own.

    An epoch is one pass over the teacher's output. The treebank is repeated as needed, with its
    subtrees swapped. Where `hierparse distill` wrote that output, the treebank may be left out, and
    the batches also have the `lessons` that a `hierparse_student` learns from.

    silver_path: what the teacher has parsed, as a file, a glob or a URL.
    batch_sampler: makes the batches of the teacher's output and of the treebank.
    treebank_share: the treebank's share of the batches.
    treebank_passes: if given, an epoch reads the treebank no more often than this.
    shuffled_sentences: how many of the teacher's sentences are in memory, and shuffled together.
    counted_sentences: how many of the teacher's first sentences add their words to the vocabulary.
    careless_rate: how often a sentence is put in lower case, and how often it loses its last mark.
    tokenizer_files: how many of the files that `hierparse distill` wrote train the tokenizer too.
    """

    is_stateless = True  # so a recovered run need not replay its finished epochs

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        silver_path: str,
        batch_sampler: BatchSampler,
        treebank_share: float = 0.2,
        shuffled_sentences: int = 10_000,
        counted_sentences: int = 100_000,
        treebank_passes: Optional[float] = None,
        careless_rate: float = 0.0,
        tokenizer_files: int = 15,
    ) -> None:
        if not silver_path:
            raise ConfigurationError("SILVER_PATH must name the CoNLL-U that a teacher has parsed")
        if not 0 <= treebank_share < 1:
            raise ConfigurationError(f"treebank_share must be from 0 to under 1: {treebank_share}")
        self.reader, self.data_path, self.silver_path = reader, data_path or [], silver_path
        self.has_lessons = teacher_record(silver_path) is not None
        if not (data_path or self.has_lessons):
            raise ConfigurationError(
                "TRAIN_PATH is empty, and only the output of `hierparse distill` needs no treebank"
            )
        options = {"batch_sampler": batch_sampler, "careless_rate": careless_rate}
        self._treebank: Any = SwappingDataLoader(reader, data_path, **options) if data_path else ()
        self._sampler, self._shuffled_sentences = batch_sampler, shuffled_sentences
        self._treebank_share, self._treebank_passes = treebank_share, treebank_passes
        self._counted_sentences, self._careless_rate = counted_sentences, careless_rate
        self._device = torch.device("cpu")
        of_silver = training_files(silver_path)[: tokenizer_files if self.has_lessons else 0]
        is_split = isinstance(data_path, dict)  # dev is then a part of the same file
        self.tokenizer_path = data_path if is_split else training_files(self.data_path) + of_silver

    def __iter__(self) -> Iterator[TensorDict]:
        treebank = itertools.chain.from_iterable(itertools.repeat(self._treebank))
        of_silver, of_treebank, taken = self._silver_size[0], self._treebank_batches, 0
        for number, batch in enumerate(self._silver_batches(), start=1):
            yield batch
            due = round(number * of_treebank / of_silver)
            yield from itertools.islice(treebank, due - taken)
            taken = due

    def __len__(self) -> int:
        return self._silver_size[0] + self._treebank_batches

    @property
    def silver_words(self) -> int:
        return self._silver_size[1]

    def iter_instances(self) -> Iterator[Instance]:
        """What the vocabulary is made from. Only the treebank's instances have `sentences`."""
        yield from self._treebank.iter_instances() if self.data_path else ()
        for instance in self.counted_silver():
            self.reader.apply_token_indexers(instance)
            yield Instance({"words": instance["words"]})

    def index_with(self, vocab: Vocabulary) -> None:
        self._vocab = vocab
        if self.data_path:
            self._treebank.index_with(vocab)

    def set_target_device(self, device: torch.device) -> None:
        self._device = device
        if self.data_path:
            self._treebank.set_target_device(device)

    def counted_silver(self) -> Iterator[Instance]:
        return itertools.islice(self._silver_instances(), self._counted_sentences)

    def _silver_instances(self) -> Iterator[Instance]:
        for path in training_files(self.silver_path):
            lessons, start = np.load(lessons_beside(path)) if self.has_lessons else None, 0
            for instance in self.reader.read(path):
                if lessons is not None:
                    end = start + len(instance["words"])
                    instance.fields["lessons"], start = MetadataField(lessons[start:end]), end
                yield instance
            if lessons is not None and start != len(lessons):
                raise InputError(path, None, f"its words are not those of {lessons_beside(path)}")

    def _silver_batches(self) -> Iterator[TensorDict]:
        for group in lazy_groups_of(self._silver_instances(), self._shuffled_sentences):
            instances = list(map(self._varied, group))
            for batch in self._sampler.get_batch_indices(instances):
                yield move_to_device(allennlp_collate([instances[k] for k in batch]), self._device)

    def _varied(self, instance: Instance) -> Instance:
        sentence = original = instance["sentences"].metadata
        for change in in_lower_case, without_last_mark:
            if random.random() < self._careless_rate:
                sentence = change(sentence)
        if sentence is not original:
            instance.fields.update(self.reader.text_to_instance(sentence).fields)
        self.reader.apply_token_indexers(instance)
        instance.index_fields(self._vocab)
        return instance

    @cached_property
    def _silver_size(self) -> tuple[int, int]:
        """Its batches and words. Reading it all also finds its faults before training starts."""
        batches = words = 0
        for group in lazy_groups_of(self._silver_instances(), self._shuffled_sentences):
            batches += self._sampler.get_num_batches(group)
            words += sum(len(instance["words"]) for instance in group)
        if not batches:
            raise InputError(self.silver_path, None, "the file has no sentences")
        return batches, words

    @cached_property
    def _treebank_batches(self) -> int:
        if not self.data_path:
            return 0
        by_share = self._silver_size[0] * self._treebank_share / (1 - self._treebank_share)
        return round(min(by_share, (self._treebank_passes or math.inf) * len(self._treebank)))


@Vocabulary.register("hierparse_student", constructor="from_teacher")
class StudentVocabulary(Vocabulary):
    """The teacher's labels and record, and the words of the treebank and of the teacher's output.

    The treebank adds the labels that the teacher lacks, but no rules for lemmas. If the teacher's
    output was not written by `hierparse distill`, all labels and rules come from the treebank. An
    affix or a character is counted once for each distinct word that has it.

    silver_path: as in `hierparse_distilling`.
    min_count, max_vocab_size: by namespace, as in AllenNLP's own vocabulary.
    """

    @classmethod
    def from_teacher(
        cls,
        instances: Iterable[Instance],
        silver_path: str,
        min_count: Optional[dict[str, int]] = None,
        max_vocab_size: Optional[dict[str, int]] = None,
    ) -> Vocabulary:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        words: Counter[str] = Counter()
        for instance in instances:
            words.update((field := instance["words"]).column("form"))
            if "sentences" in instance:
                instance["sentences"].count_vocab_items(counts)
        for word, times in words.items():
            if not is_address(word := plain(word)):
                of_word: dict[str, Counter[str]] = defaultdict(Counter)
                TextField([Token(word)], field.token_indexers).count_vocab_items(of_word)
                for namespace, entries in of_word.items():
                    for entry in entries:
                        counts[namespace][entry] += times if namespace == _WORDS else 1
        vocab = Vocabulary()
        if record := teacher_record(silver_path):
            take_labels(vocab, record)
            if "lemma" in record.columns:
                counts.pop(label_namespace("lemma"), None)
        least = {name: count for name, count in (min_count or {}).items() if name in counts}
        vocab._extend(counts, least, max_vocab_size or {})
        return vocab
