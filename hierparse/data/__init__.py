"""Registered dataset readers, indexers and samplers, and their fields."""

from hierparse.data.bundle_indexer import BundleIndexer
from hierparse.data.character_indexer import CharacterIndexer
from hierparse.data.continued_reader import ContinuedReader
from hierparse.data.continued_vocabulary import ContinuedVocabulary
from hierparse.data.corpus_reader import CorpusReader
from hierparse.data.cost_sampler import CostBatchSampler
from hierparse.data.distilling_loader import DistillingDataLoader
from hierparse.data.piece_indexer import PieceIndexer
from hierparse.data.sentence_field import SentenceField
from hierparse.data.spelling_indexer import SpellingIndexer
from hierparse.data.swapping_loader import SwappingDataLoader
from hierparse.data.tag_indexer import TagIndexer
from hierparse.data.tokenizer_vocabulary import TokenizerVocabulary
from hierparse.data.treebank_reader import TreebankReader
from hierparse.data.window_loader import WindowDataLoader
from hierparse.data.words_field import WordsField

__all__ = [
    "BundleIndexer",
    "CharacterIndexer",
    "ContinuedReader",
    "ContinuedVocabulary",
    "CorpusReader",
    "CostBatchSampler",
    "DistillingDataLoader",
    "PieceIndexer",
    "SentenceField",
    "SpellingIndexer",
    "SwappingDataLoader",
    "TagIndexer",
    "TokenizerVocabulary",
    "TreebankReader",
    "WindowDataLoader",
    "WordsField",
]
