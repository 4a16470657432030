from typing import Optional

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor

from hierparse.annotation.annotator import Annotator
from hierparse.models.sentence_model import Analysis, SentenceModel
from hierparse.models.tagging_layer import TaggingLayer
from hierparse.models.targets import column_targets
from hierparse.modules.bfloat16 import train_in_bfloat16
from hierparse.networks.tagging import TaggerNetwork
from hierparse.treebank.sentence import Sentence


@Model.register("hierparse_tagger")
class Tagger(SentenceModel):
    """The tagger of Liu et al., section 3. Registered as `hierparse_tagger`.

    text_field_embedder: makes the word vectors.
    tagger: the encoder and the classifiers; see `TaggingLayer`.
    dropout: on the word vectors, with one mask a sentence.
    initializer, regularizer: as in any AllenNLP model.
    bfloat16: train in bfloat16 on a processor or a GPU that has it.
    """

    network: TaggerNetwork

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        tagger: Lazy[TaggingLayer],
        dropout: float = 0.33,
        initializer: InitializerApplicator = InitializerApplicator(),
        regularizer: Optional[RegularizerApplicator] = None,
        bfloat16: bool = False,
    ) -> None:
        layer = tagger.construct(vocab=vocab, input_dim=text_field_embedder.get_output_dim())
        if not layer.tag_sets:
            raise ConfigurationError(
                "the training data has no tags: it is empty, or they are all _"
            )
        super().__init__(
            vocab, text_field_embedder, Annotator(layer.tag_sets), regularizer=regularizer
        )
        self.adopt(TaggerNetwork(layer, dropout))
        initializer(self)
        if bfloat16:
            train_in_bfloat16(self)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        scores = self.network(embedded, lengths)

        def loss() -> Tensor:
            targets = column_targets(self.annotator.tags, sentences, lengths.device)
            return self.network.loss(scores, targets)

        return Analysis(loss, scores)
