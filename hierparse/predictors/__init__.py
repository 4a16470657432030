"""Registered predictors."""

from hierparse.predictors.sentence_predictor import SentencePredictor
from hierparse.predictors.tokenizer_predictor import TokenizerPredictor

__all__ = ["SentencePredictor", "TokenizerPredictor"]
