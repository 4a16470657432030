"""Registered models, and the parts they share."""

from hierparse.models.biaffine_parser import BiaffineParser
from hierparse.models.continued import ContinuedModel
from hierparse.models.language_model import BidirectionalLanguageModel
from hierparse.models.segment_parser import SegmentParser
from hierparse.models.sentence_model import Analysis, SentenceModel
from hierparse.models.student import Student
from hierparse.models.tagger import Tagger, TaggingLayer
from hierparse.models.tokenizer import TokenizerModel

__all__ = [
    "Analysis",
    "BiaffineParser",
    "BidirectionalLanguageModel",
    "ContinuedModel",
    "SegmentParser",
    "SentenceModel",
    "Student",
    "Tagger",
    "TaggingLayer",
    "TokenizerModel",
]
