"""Importing this registers every component. Configs name them as `hierparse.plugin.<Class>`."""

from hierparse.environment import require_allennlp

require_allennlp()

from hierparse import compat
from hierparse.data import (
    BundleIndexer,
    CharacterIndexer,
    ContinuedReader,
    ContinuedVocabulary,
    CorpusReader,
    CostBatchSampler,
    DistillingDataLoader,
    PieceIndexer,
    SpellingIndexer,
    SwappingDataLoader,
    TagIndexer,
    TokenizerVocabulary,
    TreebankReader,
    WindowDataLoader,
)
from hierparse.models import (
    BiaffineParser,
    BidirectionalLanguageModel,
    ContinuedModel,
    SegmentParser,
    Tagger,
    TokenizerModel,
)
from hierparse.modules.bilstm_encoder import BiLstmEncoder
from hierparse.predictors import SentencePredictor
from hierparse.token_embedders import (
    CharacterAttentionEmbedder,
    CharacterBiLstmEmbedder,
    ConcatenationEmbedder,
    ElmoEmbedder,
    FastTextEmbedder,
    HierarchicalLstmEmbedder,
    PretrainedVectorEmbedder,
    SumEmbedder,
    TrainedEmbedder,
    TransformerEmbedder,
)
from hierparse.training import (
    CalibrationCallback,
    Description,
    ExponentialDecay,
    InheritedMetric,
    Progress,
    TokenizerStorage,
    TokenizerTraining,
    ValidationInterval,
)

compat.apply()
compat.add_default_callbacks(Description, Progress)
