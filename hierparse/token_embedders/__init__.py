"""Registered token embedders."""

from hierparse.token_embedders.character_attention import CharacterAttentionEmbedder
from hierparse.token_embedders.character_bilstm import CharacterBiLstmEmbedder
from hierparse.token_embedders.concatenation import ConcatenationEmbedder
from hierparse.token_embedders.elmo import ElmoEmbedder
from hierparse.token_embedders.fasttext import FastTextEmbedder
from hierparse.token_embedders.hierarchical_lstm import HierarchicalLstmEmbedder
from hierparse.token_embedders.pretrained_vectors import PretrainedVectorEmbedder
from hierparse.token_embedders.sum import SumEmbedder
from hierparse.token_embedders.trained import TrainedEmbedder
from hierparse.token_embedders.transformer import TransformerEmbedder

__all__ = [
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
