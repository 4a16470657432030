"""Registered token embedders."""

from hierparse.token_embedders.affixes import AffixEmbedder
from hierparse.token_embedders.character_models import (
    CharacterAttentionEmbedder,
    CharacterBiLstmEmbedder,
)
from hierparse.token_embedders.composite import (
    ConcatenationEmbedder,
    HierarchicalLstmEmbedder,
    SumEmbedder,
)
from hierparse.token_embedders.elmo import ElmoEmbedder
from hierparse.token_embedders.pretrained_vectors import FastTextEmbedder, PretrainedVectorEmbedder
from hierparse.token_embedders.trained import TrainedEmbedder
from hierparse.token_embedders.transformer import TransformerEmbedder

__all__ = [
    "AffixEmbedder",
    "CharacterAttentionEmbedder",
    "CharacterBiLstmEmbedder",
    "ConcatenationEmbedder",
    "ElmoEmbedder",
    "FastTextEmbedder",
    "HierarchicalLstmEmbedder",
    "PretrainedVectorEmbedder",
    "SumEmbedder",
    "TrainedEmbedder",
    "TransformerEmbedder",
]
