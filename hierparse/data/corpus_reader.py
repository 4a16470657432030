import itertools
import sys
from collections.abc import Iterator
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField

from hierparse.annotation.bilm_lexicon import CHARACTERS, SENTENCE_END, SENTENCE_START, WORDS
from hierparse.reading.corpora import read_corpus

# With more word types than this, counting forgets the rarer half, so that memory stays bounded.
MAX_COUNTED_TYPES = 3_000_000


class ChunkField(MetadataField):
    """A run of words, which reaches the model as strings."""

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        words, characters = counter[WORDS], counter[CHARACTERS]
        for word in self.metadata:
            if word not in words:
                # Characters count once a word type, which is all that a threshold needs.
                for character in word.lstrip("\t"):
                    characters[character] += 1
            words[word] += 1
        if len(words) > MAX_COUNTED_TYPES:
            for word in sorted(words, key=words.__getitem__)[: len(words) // 2]:
                del words[word]


@DatasetReader.register("hierparse_corpus")
class CorpusReader(DatasetReader):
    """Streams the words of a corpus as chunks for a language model.

    It reads a file, a glob, a URL or a list of them, with CoNLL-U or a tokenised sentence a line.
    Sentences are joined into one stream, between boundary symbols. Neighbouring chunks share one
    token, so that each direction predicts every token once.

    chunk_length: how many tokens each direction predicts in a chunk.
    """

    def __init__(self, chunk_length: int = 20, **kwargs: Any) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        if chunk_length < 1:
            raise ConfigurationError(f"chunk_length must be positive, not {chunk_length}")
        self.chunk_length = chunk_length

    def _read(self, file_path: Any) -> Iterator[Instance]:
        return map(self.text_to_instance, self.shard_iterable(self._chunks(file_path)))

    def text_to_instance(self, words: list[str]) -> Instance:
        return Instance({"chunks": ChunkField(words)})

    def _chunks(self, file_path: Any) -> Iterator[list[str]]:
        stream = itertools.chain.from_iterable(self._sentences(file_path))
        chunk = list(itertools.islice(stream, 1))
        while more := list(itertools.islice(stream, self.chunk_length)):
            chunk = chunk[-1:] + more
            yield chunk

    def _sentences(self, file_path: Any) -> Iterator[list[str]]:
        patterns = file_path if isinstance(file_path, list) else [file_path]
        for pattern in patterns:
            for words in read_corpus(pattern):
                yield [SENTENCE_START, *map(sys.intern, words), SENTENCE_END]
