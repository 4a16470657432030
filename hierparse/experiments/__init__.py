"""Experiments that train several models, and go on where a killed run stopped."""
