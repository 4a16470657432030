"""Registered dataset readers, indexers and samplers, and their fields."""

from hierparse.data.corpus_reader import CorpusReader
from hierparse.data.distilling import DistillingDataLoader, StudentVocabulary
from hierparse.data.fields import SentenceField, WordsField
from hierparse.data.fine_tuning import ContinuedReader, ContinuedVocabulary
from hierparse.data.indexers import (
    AffixIndexer,
    BundleIndexer,
    CharacterIndexer,
    LanguageIndexer,
    PieceIndexer,
    TagIndexer,
)
from hierparse.data.loaders import CostBatchSampler, SwappingDataLoader
from hierparse.data.mixing import MixedBatchSampler, MixingDataLoader
from hierparse.data.multilingual_reader import MultilingualReader
from hierparse.data.spelling_indexer import SpellingIndexer
from hierparse.data.tokenizer_data import TokenizerVocabulary, WindowDataLoader
from hierparse.data.treebank_reader import TreebankReader

__all__ = [
    "AffixIndexer",
    "BundleIndexer",
    "CharacterIndexer",
    "ContinuedReader",
    "ContinuedVocabulary",
    "CorpusReader",
    "CostBatchSampler",
    "DistillingDataLoader",
    "LanguageIndexer",
    "MixedBatchSampler",
    "MixingDataLoader",
    "MultilingualReader",
    "PieceIndexer",
    "SentenceField",
    "SpellingIndexer",
    "StudentVocabulary",
    "SwappingDataLoader",
    "TagIndexer",
    "TokenizerVocabulary",
    "TreebankReader",
    "WindowDataLoader",
    "WordsField",
]
