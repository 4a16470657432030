"""Registered dataset readers, indexers and samplers, and their fields."""
