"""Registered models, and the parts they share."""
