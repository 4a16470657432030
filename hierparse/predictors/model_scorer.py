"""Feeds sentences to an archive's model."""

from collections.abc import Iterator, Sequence
from typing import Any

from allennlp.data import Batch, DatasetReader, Instance
from torch import nn

from hierparse.annotation.batching import sorted_batches, window_words
from hierparse.annotation.network_scores import Scores
from hierparse.data.fields import WordsField, featurised_column, leaves, word_tensors
from hierparse.data.fine_tuning import ContinuedReader
from hierparse.data.treebank_reader import TreebankReader
from hierparse.models.sentence_model import SentenceModel
from hierparse.treebank.sentence import Sentence

_CPU_BATCH_WORDS, _GPU_BATCH_WORDS = 2_000, 20_000
_LEAST_BATCH_WORDS = 250
_BATCHES_A_WINDOW = 10  # with fewer, the sentences of a batch differ much in length


class ModelScorer:
    """A `Scorer` that leaves the scores of labels on the model's device."""

    def __init__(self, model: SentenceModel, reader: DatasetReader) -> None:
        self._model, self._reader = model, reader
        self.annotator, self.annotator_of = model.annotator, model.annotator_of
        self.cpu_window_words = window_words(_multiplied_weights(model))
        # Another reader or indexer may compute anything, so it goes AllenNLP's way.
        self._needs_instances = type(reader) not in (TreebankReader, ContinuedReader) or not all(
            featurised_column(indexer) for _, indexer in leaves(reader.token_indexers)
        )

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        for batch in sorted_batches(sentences, self._batch_words()):
            yield batch, self._score_batch([sentences[k] for k in batch])

    def to_instance(self, sentence: Sentence) -> Instance:
        instance = self._reader.text_to_instance(sentence)
        self._reader.apply_token_indexers(instance)
        return instance

    def to_tensors(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        batch = Batch(list(map(self.to_instance, sentences)))
        batch.index_instances(self._model.vocab)
        return batch.as_tensor_dict()

    def _score_batch(self, sentences: list[Sentence]) -> Scores:
        if self._needs_instances:
            return self._model.score_tensors(**self.to_tensors(sentences))
        fields = list(map(WordsField, sentences))
        words = word_tensors(fields, self._reader.token_indexers, self._model.vocab, {})
        return self._model.score_tensors(words, sentences)

    def _batch_words(self) -> int:
        if next(self._model.parameters()).is_cuda:
            return _GPU_BATCH_WORDS
        share = self.cpu_window_words // _BATCHES_A_WINDOW
        return min(max(share, _LEAST_BATCH_WORDS), _CPU_BATCH_WORDS)


def _multiplied_weights(model: nn.Module) -> int:
    """Counts the weights outside tables, since a word reads only one row of a table."""
    layers = (layer for layer in model.modules() if not isinstance(layer, nn.Embedding))
    weights = (pair for layer in layers for pair in layer.named_parameters(recurse=False))
    return sum(weight.numel() for name, weight in weights if name != "table")
