"""Registered token embedders."""
