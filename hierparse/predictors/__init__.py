"""Registered predictors."""

from hierparse.predictors.sentence_predictor import SentencePredictor

__all__ = ["SentencePredictor"]
