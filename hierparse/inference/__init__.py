"""Runs trained models on sentences."""
