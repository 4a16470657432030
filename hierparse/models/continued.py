from collections.abc import Hashable, Sequence
from typing import Optional

import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model, load_archive
from allennlp.models.model import remove_keys_from_params
from torch import Tensor, nn

from hierparse.data.archive_guard import guarded
from hierparse.data.fine_tuning import starting_archive
from hierparse.data.indexers import LANGUAGE_NAMESPACE
from hierparse.data.vocabulary_record import read_record
from hierparse.models.sentence_model import SentenceModel, places_of_scores
from hierparse.token_embedders.trained import TrainedEmbedder
from hierparse.token_embedders.transformer import TransformerEmbedder

_UNKNOWN = 1  # its place in every namespace with padding


@Model.register("hierparse_continued", constructor="from_start")
class ContinuedModel(SentenceModel):
    """A trained tagger or parser, grown to fit new words and labels.

    The reader and the vocabulary must be of the type `hierparse_continued` too.

    pretrained_file: the archive to start from, or the name of a bundled model. If it is empty,
        training starts from the English model. The new archive does not need this file.
    """

    @classmethod
    def from_start(cls, vocab: Vocabulary, pretrained_file: Optional[str] = None) -> Model:
        original = Params(read_record(vocab).recipe["model"]).duplicate()  # building empties it
        remove_keys_from_params(original)  # what came from pretrained files is in the archive
        with guarded():
            model = Model.from_params(original, vocab=vocab)
        for layer in model.modules():
            if isinstance(layer, TransformerEmbedder):
                layer.freeze_adapters()
                layer.share_frozen_weights()
        if pretrained_file is not None:
            with starting_archive(pretrained_file) as archive, guarded():
                trained = load_archive(archive.folder).model
            model.load_state_dict(_grown_weights(model, trained), strict=False)
        return model


def _grown_weights(model: SentenceModel, trained: SentenceModel) -> dict[str, Tensor]:
    weights, layers = trained.state_dict(), dict(model.named_modules())
    weights.update(classifier_weights(model, trained))
    if (language := read_record(model.vocab).recipe.get("language")) is not None:
        weights.update(_weights_of_language(model, trained, language))
    for name, grown in model.state_dict().items():
        if name not in weights or weights[name].shape == grown.shape:
            continue
        old = weights[name]
        if isinstance(layers[name.rpartition(".")[0]], nn.Embedding):
            filler = old[_UNKNOWN]  # a new word starts as the unknown word that it was
        else:
            filler = _mean_relation(old, trained, rows=len(grown) - len(old))
        weights[name] = with_first_rows(grown, old, filler)
    return weights


def _weights_of_language(
    model: SentenceModel, trained: SentenceModel, language: str
) -> dict[str, Tensor]:
    """A multilingual model's weights, in which this language takes the unknown one's place."""
    weights, place = {}, trained.vocab.get_token_index(language, LANGUAGE_NAMESPACE)
    for name, layer in trained.named_modules():
        if isinstance(layer, TrainedEmbedder) and layer.namespace == LANGUAGE_NAMESPACE:
            weights[f"{name}.embedding.weight"] = layer.embedding.weight.detach()[[0, place]]
    if (relations := model.annotator.relations) is not None:
        names = list(places_of_scores(trained.annotators, "deprel"))
        for name, rows in trained.relation_scorer.biaffine.named_parameters():
            by_relation = rows.detach().unflatten(0, (len(names), -1))
            own = with_named_rows(relations.score_names(), names, by_relation)
            weights[f"relation_scorer.biaffine.{name}"] = own.flatten(0, 1)
    return weights


def _mean_relation(weight: Tensor, trained: SentenceModel, rows: int) -> Tensor:
    """The mean score never beats the best. A score of 0 would, where all of them are negative."""
    assert trained.annotator.relations is not None
    mean = weight.unflatten(0, (len(trained.annotator.relations.labels), -1)).mean(0)
    return torch.cat([mean] * (rows // len(mean)))


def classifier_weights(model: SentenceModel, trained: SentenceModel) -> dict[str, Tensor]:
    """Rows are matched by name, because new features and edits may come between old ones."""
    weights = {}
    for codec in model.annotator.tags:
        for name, rows in trained.named_parameters():
            if f"classifiers.{codec.column}.1." in name:
                trained_names = list(places_of_scores(trained.annotators, codec.column))
                weights[name] = with_named_rows(codec.score_names(), trained_names, rows.detach())
    return weights


def with_first_rows(grown: Tensor, trained: Tensor, filler: Tensor) -> Tensor:
    """The trained rows, and `filler` in each of the others."""
    result = grown.detach().clone()
    result[: len(trained)], result[len(trained) :] = trained, filler
    return result


def with_named_rows(
    names: Sequence[Hashable], trained_names: Sequence[Hashable], trained: Tensor
) -> Tensor:
    """Each name's trained row. A new name gets the mean row, so it starts as a middling choice."""
    rows = dict(zip(trained_names, trained, strict=True))
    result = trained.mean(0).expand(len(names), *trained.shape[1:]).clone()
    for place, name in enumerate(names):
        if name in rows:
            result[place] = rows[name]
    return result
