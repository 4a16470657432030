"""Importing this registers every component. Configs name them as `hierparse.plugin.<Class>`."""

from hierparse.environment import require_allennlp

require_allennlp()

from hierparse import compat
from hierparse.data.bundle_indexer import BundleIndexer
from hierparse.data.character_indexer import CharacterIndexer
from hierparse.data.corpus_reader import CorpusReader
from hierparse.data.cost_sampler import CostBatchSampler
from hierparse.data.spelling_indexer import SpellingIndexer
from hierparse.data.swapping_loader import SwappingDataLoader
from hierparse.data.tag_indexer import TagIndexer
from hierparse.data.treebank_reader import TreebankReader
from hierparse.models.biaffine_parser import BiaffineParser
from hierparse.models.bilstm_encoder import BiLstmEncoder
from hierparse.models.language_model import BidirectionalLanguageModel
from hierparse.models.segment_parser import SegmentParser
from hierparse.models.tagger import Tagger
from hierparse.predictors.sentence_predictor import SentencePredictor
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
from hierparse.training.calibration_callback import CalibrationCallback
from hierparse.training.exponential_decay import ExponentialDecay
from hierparse.training.validation_interval import ValidationInterval

compat.apply()
