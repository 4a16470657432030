from collections.abc import Iterable

import numpy as np
import torch
from allennlp.common.util import lazy_groups_of
from allennlp.data import Instance, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer
from allennlp.training import TrainerCallback

from hierparse.annotation.featuriser import WordTypes
from hierparse.annotation.lessons import VECTOR_DIM
from hierparse.data.fields import featurise, featurised_column, leaves
from hierparse.token_embedders.trained import TrainedEmbedder
from hierparse.training.trainer import Callback, HierparseTrainer

_SCALE = 0.5  # of the teacher's vectors, whose values have a deviation of 1
_SENTENCES_AT_ONCE = 2_000


@TrainerCallback.register("hierparse_teacher_vectors")
class TeacherVectors(Callback):
    """Starts each word of a student's table from the mean vector that the teacher gave that word.

    It does nothing unless `hierparse distill` wrote the teacher's output.
    """

    def start(self, trainer: HierparseTrainer) -> None:
        loader, model = trainer.data_loader, trainer.model
        if trainer.is_recovered or not getattr(loader, "has_lessons", False):
            return
        tables = {m.namespace: m for m in model.modules() if isinstance(m, TrainedEmbedder)}
        for _, indexer in leaves(loader.reader.token_indexers):
            has_ids = type(indexer) is SingleIdTokenIndexer and featurised_column(indexer) == "form"
            if has_ids and (table := tables.get(indexer.namespace)):
                weight = table.embedding.weight.data
                means = _mean_vectors(loader.counted_silver(), indexer, model.vocab)
                means[table.unknown] = 0
                weight[:, :VECTOR_DIM] = _SCALE * means[:, : weight.size(1)]


def _mean_vectors(
    instances: Iterable[Instance], indexer: SingleIdTokenIndexer, vocab: Vocabulary
) -> torch.Tensor:
    """The vector of a word that was seen only once or twice is shrunk a little."""
    size = vocab.get_vocab_size(indexer.namespace)
    sums, counts = torch.zeros(size, VECTOR_DIM), torch.full((size,), 0.5)
    for group in lazy_groups_of(instances, _SENTENCES_AT_ONCE):
        words = [word for instance in group for word in instance["words"].column("form")]
        ids = featurise(indexer, WordTypes([words]), vocab)["tokens"][0]
        vectors = np.concatenate([instance["lessons"].metadata["vector"] for instance in group])
        sums.index_add_(0, ids, torch.from_numpy(vectors).float())
        counts += ids.bincount(minlength=size)
    return sums / counts[:, None]
