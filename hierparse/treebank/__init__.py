"""Sentences, and their lossless way in and out of files."""
