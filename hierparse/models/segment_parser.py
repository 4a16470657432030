"""The parser of Wang and Chang, section 2, and its structured max-margin loss."""

from functools import partial
from typing import Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor, nn

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.decoding import decode
from hierparse.models.label_sets import relation_set
from hierparse.models.sentence_model import Analysis, SentenceModel, build_encoder
from hierparse.models.targets import TreeTargets, tree_targets
from hierparse.modules.padding import length_mask, prepend_root, to_device
from hierparse.modules.segment_scorer import ACTIVATIONS, SegmentScorer, Terms
from hierparse.treebank.sentence import Sentence

_RANDOM_HEADS = 4
_NEAR = 3
# A bonus rather than a ban on other arcs, so that known arcs out of the decoder's reach do no harm.
_OUTWEIGHS_ANY_SCORE = 1e6


@Model.register("hierparse_segment_parser")
class SegmentParser(SentenceModel):
    """The parser of Wang and Chang, section 2.

    text_field_embedder: makes the word vectors; the paper's is `hierparse_hierarchical_lstm`.
    encoder: optional, for an embedder that does not put words in context.
    segment_dim: the size of the LSTM whose differences stand for segments.
    distance_dim: the size of the distance embedding.
    max_distance: longer arcs share the embedding of this distance.
    hidden_dim: the size of the hidden layer, which is the paper's equation 2.
    activation: `relu`, or `tanh_cube` for tanh(x³ + x).
    dropout: applies to the hidden layer, with one mask for each sentence.
    margin: what the loss charges for each word with a wrong head or relation.
    warm_up_steps: training begins with `warm_up_loss`, and changes to the margin loss once this
        many steps have reached `warm_up_accuracy`.
    warm_up_accuracy: the share of a step's words that must be right for that step to count.
    decoder: `eisner`, or `mst` for non-projective trees, in training and in parsing.
    ignore_punctuation: leave punctuation out of the UAS and LAS that training reports.
    initializer, regularizer: as in any AllenNLP model.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        segment_dim: int = 100,
        distance_dim: int = 50,
        max_distance: int = 30,
        hidden_dim: int = 200,
        activation: str = "relu",
        dropout: float = 0.2,
        margin: float = 0.3,
        warm_up_steps: int = 0,
        warm_up_accuracy: float = 0.75,
        decoder: str = "eisner",
        ignore_punctuation: bool = False,
        initializer: InitializerApplicator = InitializerApplicator(),
        regularizer: Optional[RegularizerApplicator] = None,
    ) -> None:
        if activation not in ACTIVATIONS:
            raise ConfigurationError(f"activation must be one of {list(ACTIVATIONS)}")
        relations = relation_set(vocab)
        annotator = Annotator(relations=relations, decoder=decoder)
        super().__init__(vocab, text_field_embedder, annotator, ignore_punctuation, regularizer)
        self.relations = relations
        word_dim = text_field_embedder.get_output_dim()
        self.encoder = None if encoder is None else build_encoder(encoder, word_dim)
        state_dim = word_dim if self.encoder is None else self.encoder.get_output_dim()
        self.root = nn.Parameter(torch.zeros(state_dim))
        self.scorer = SegmentScorer(
            state_dim,
            len(relations),
            segment_dim,
            distance_dim,
            max_distance,
            hidden_dim,
            activation,
            dropout,
        )
        self.margin = margin
        self.warm_up_accuracy = warm_up_accuracy
        self.warm_up_left: Tensor  # a buffer, so that it is recovered with a checkpoint
        self.register_buffer("warm_up_left", torch.tensor(warm_up_steps))
        initializer(self)

    def score_words(self, words: Tensor, lengths: Tensor) -> Terms:
        """From (batch, words, dim) to the terms that any arc's score is made of."""
        if self.encoder is not None:
            words = self.encoder(words, length_mask(lengths, words.size(1)))
        return self.scorer(prepend_root(self.root, words), lengths)

    def loss(self, terms: Terms, lengths: Tensor, sentences: list[Sentence]) -> Tensor:
        gold = tree_targets(self.relations, sentences, lengths.device)
        if self.training and self.warm_up_left > 0:
            losses, accuracy = warm_up_loss(self.scorer, terms, gold, lengths, self.margin)
            self.warm_up_left -= int(accuracy >= self.warm_up_accuracy)
            return losses.mean()
        decoder = self.annotator.decoder
        return margin_loss(self.scorer, terms, gold, lengths, self.margin, decoder).mean()

    def training_warnings(self) -> list[str]:
        if not self.warm_up_left:
            return []
        return [
            "These weights never trained on the margin loss: the warm-up still lacked "
            f"{int(self.warm_up_left)} steps with {self.warm_up_accuracy:.0%} of their words "
            "right. Train for longer, or lower model.warm_up_accuracy or model.warm_up_steps."
        ]

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        terms = self.score_words(embedded, lengths)
        penalties = to_device(self.relations.penalties, lengths.device)
        return Analysis(
            loss=partial(self.loss, terms, lengths, sentences),
            arcs=partial(self.scorer.best_relation_scores, terms, penalties),
            relations=partial(self.scorer.score_arcs, terms),
        )


def margin_loss(
    scorer: SegmentScorer,
    terms: Terms,
    gold: TreeTargets,
    lengths: Tensor,
    margin: float,
    decoder: str,
) -> Tensor:
    """For each sentence: max over trees of (score + margin · wrong words) - the gold score.

    Where a head or a relation is not known no choice is wrong, and the gold tree is the best one
    that agrees with what is known.

    Only the arcs of the two trees carry gradients. A gold tree that the decoder cannot build stays
    the target, and the loss stops at zero once it beats every tree that the decoder can.
    """
    gold_heads, rival_heads = _search_trees(scorer, terms, gold, lengths, margin, decoder)
    on_gold_arcs = scorer.score_arcs(terms, gold_heads)
    is_gold = _is_gold(gold.relations, on_gold_arcs.size(-1))
    is_wrong = ~is_gold | ((gold.heads >= 0) & (rival_heads != gold_heads))[..., None]
    rival = (scorer.score_arcs(terms, rival_heads) + margin * is_wrong).max(-1).values
    right = on_gold_arcs.masked_fill(~is_gold, -torch.inf).max(-1).values
    return ((rival - right) * length_mask(lengths, gold_heads.size(1))).sum(1).relu()


@torch.no_grad()
def _search_trees(
    scorer: SegmentScorer,
    terms: Terms,
    gold: TreeTargets,
    lengths: Tensor,
    margin: float,
    decoder: str,
) -> tuple[Tensor, Tensor]:
    """The heads of the gold tree and of its best rival. The decoder runs on the host."""
    heads, relations = gold
    is_known, arcs = heads >= 0, scorer.best_relation_scores(terms)
    if (length_mask(lengths, heads.size(1)) & ~is_known).any():
        favoured = arcs.to(torch.float64, copy=True)
        bonus = _OUTWEIGHS_ANY_SCORE * is_known[..., None].double()
        favoured[:, 1:].scatter_add_(2, heads.clamp(min=0)[..., None], bonus)
        heads = torch.where(is_known, heads, _best_heads(favoured, lengths, decoder))
    heads = heads.clamp(min=0)

    on_gold_arcs = scorer.score_arcs(terms, heads)
    costs = margin * ~_is_gold(relations, on_gold_arcs.size(-1))
    arcs[:, 1:] += margin * is_known[..., None]
    on_gold = (on_gold_arcs + costs).amax(-1, keepdim=True)
    arcs[:, 1:].scatter_(2, heads[..., None], on_gold.to(arcs.dtype))
    return heads, _best_heads(arcs, lengths, decoder)


def _best_heads(arcs: Tensor, lengths: Tensor, decoder: str) -> Tensor:
    heads = decode(arcs.double().cpu().numpy(), lengths.tolist(), decoder)
    return torch.from_numpy(heads[:, 1:]).clamp(min=0).to(arcs.device)


def warm_up_loss(
    scorer: SegmentScorer, terms: Terms, gold: TreeTargets, lengths: Tensor, margin: float
) -> tuple[Tensor, Tensor]:
    """Each sentence's softmax loss of gold arcs against a few random heads, and the share that win.

    While no head and relation of a word is right more than half of the time, the margin loss is
    lowest when all scores are equal, and a new network gets there by silencing its hidden layer.
    This loss has no such minimum. Its temperature gives scores and gradients the margin loss's
    scale, which AdaGrad would otherwise remember.
    """
    heads, relations = gold.heads.clamp(min=0), gold.relations
    words = torch.arange(1, heads.size(1) + 1, device=heads.device)
    candidates = [scorer.score_arcs(terms, heads)]
    for draw in range(_RANDOM_HEADS):
        # Half of the draws are near the word, where the real competitors are.
        reach = _NEAR if draw % 2 else heads.size(1)
        rivals = (words + torch.randint_like(heads, -reach, reach + 1)) % (lengths[:, None] + 1)
        is_void = (rivals == heads) | (rivals == words)
        candidates.append(
            scorer.score_arcs(terms, rivals).masked_fill(is_void[..., None], -torch.inf)
        )
    temperature = margin / 2
    scores = torch.cat(candidates, -1).transpose(1, 2) / temperature  # (batch, choices, words)
    losses = torch.nn.functional.cross_entropy(scores, relations, ignore_index=-1, reduction="none")
    wins = (scores.argmax(1) == relations).sum() / (relations >= 0).sum().clamp(min=1)
    return temperature * losses.sum(1), wins


def _is_gold(relations: Tensor, count: int) -> Tensor:
    """(batch, words, count). Where the relation is not known, every one is right."""
    choices = torch.arange(count, device=relations.device)
    return (choices == relations[..., None]) | (relations < 0)[..., None]
