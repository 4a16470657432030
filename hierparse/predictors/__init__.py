"""Registered predictors."""
