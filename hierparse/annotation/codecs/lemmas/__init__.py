"""Lemmas. All that belongs to a language is in its codec, and the network only scores edits."""

from hierparse.annotation.codecs.lemmas.rules import LemmaRules, looked_up_lemmas

__all__ = ["LemmaRules", "looked_up_lemmas"]
