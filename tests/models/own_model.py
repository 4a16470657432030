"""A user's parser and embedder, written from docs/extending.md and the files that it links to."""

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder, TokenEmbedder

from hierparse.annotation.annotator import Annotator
from hierparse.data.spelling_indexer import read_spellings
from hierparse.models.label_sets import relation_set
from hierparse.models.sentence_model import Analysis, SentenceModel
from hierparse.models.tagger import TaggingLayer
from hierparse.models.targets import tree_targets
from hierparse.modules.dropout import SharedDropout
from hierparse.modules.losses import cross_entropy
from hierparse.modules.padding import length_mask, prepend_root
from hierparse.token_embedders.archived_settings import recall, remember


@Model.register("own_parser")
class OwnParser(SentenceModel):
    def __init__(
        self, vocab: Vocabulary, text_field_embedder: TextFieldEmbedder, tagger: Lazy[TaggingLayer]
    ):
        layer = tagger.construct(vocab=vocab, input_dim=text_field_embedder.get_output_dim())
        relations = relation_set(vocab)
        super().__init__(vocab, text_field_embedder, Annotator(layer.tag_sets, relations))
        self.dropout = SharedDropout(0.1)
        self.tagger = layer
        self.root = torch.nn.Parameter(torch.zeros(layer.output_dim))
        self.arcs = torch.nn.Linear(layer.output_dim, layer.output_dim)
        self.relations = torch.nn.Linear(layer.output_dim, len(relations))

    def analyse(self, embedded, lengths, sentences):
        words = self.tagger.encode(self.dropout(embedded), length_mask(lengths))
        tags, states = self.tagger(words), prepend_root(self.root, words)
        arcs = self.arcs(states) @ states.transpose(1, 2)

        def loss():
            heads, relations = tree_targets(self.annotator.relations, sentences, arcs.device)
            trees = cross_entropy(arcs[:, 1:], heads)
            trees += cross_entropy(self.relations(words), relations)
            return trees + self.tagger.loss(tags, sentences)

        return Analysis(loss, tags, lambda: arcs, lambda heads: self.relations(words))


@TokenEmbedder.register("own_endings")
class EndingEmbedder(TokenEmbedder):
    """Its `pretrained_file` is just the endings that it tells apart."""

    def __init__(self, vocab: Vocabulary, pretrained_file: str = None):
        super().__init__()
        if pretrained_file is not None:
            remember(vocab, "endings", {"endings": pretrained_file.split()})
        self.endings = recall(vocab, "endings")["endings"]

    def get_output_dim(self):
        return len(self.endings)

    def forward(self, spellings):
        words, positions = read_spellings(spellings)
        table = [[float(word.endswith(ending)) for ending in self.endings] for word in words]
        return torch.tensor(table)[positions]
