"""Reads the treebanks of several languages, and makes one of "any language" out of them."""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from allennlp.data import DatasetReader

from hierparse import files
from hierparse.data.treebank_reader import TreebankReader, training_files
from hierparse.errors import InputError
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sampling import sample_sentences
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

_NAME = r"[a-z]{2,3}(?:_[a-z0-9_.]+)?"
# The features that most treebanks use alike.
_COMMON_FEATURES = set(
    "Aspect Case Definite Degree Gender Mood NumType Number Person Polarity Poss PronType Reflex "
    "Tense VerbForm Voice".split()
)


@DatasetReader.register("hierparse_multilingual")
class MultilingualReader(TreebankReader):
    """A `hierparse_treebank` that gives each sentence the language of its file.

    A file is named as in UD, such as `de_gsd-ud-train.conllu`, or lies in a folder such as `de` or
    `de_gsd`. Each such name gets labels, lemma rules, a tokenizer and calibration of its own, so
    two treebanks of one language keep their conventions.

    any_language_words: this many words of each treebank are read once more as "any language", with
        UD's common labels alone. That is how the model learns to parse languages without a
        treebank. Set it to 0 in a `validation_dataset_reader`.
    """

    def __init__(self, any_language_words: int = 2000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.any_language_words = any_language_words
        self._only: str | None = None

    def of_language(self, language: str) -> "MultilingualReader":
        """A copy that reads its sentences alone."""
        reader = copy.copy(self)
        reader._only = language
        return reader

    def _sentences(self, paths: Any, part: str | None) -> Iterator[Sentence]:
        by_language: dict[str, list[str]] = {}
        for path in training_files(paths):
            by_language.setdefault(language_of_file(path), []).append(path)
        for language, its_files in by_language.items():
            if self._only in (None, language, ANY_LANGUAGE):
                treebank = list(super()._sentences(its_files, part))
                if self._only != ANY_LANGUAGE:
                    yield from (replace(sentence, language=language) for sentence in treebank)
                if self._only != language:
                    yield from in_any_language(treebank, self.any_language_words)


def in_any_language(treebank: Sequence[Sentence], words: int) -> list[Sentence]:
    """A sample, with common labels. Multiword tokens belong to a language, so it has none."""
    simple = [sentence for sentence in treebank if len(sentence.rows) == len(sentence)]
    share = min(words / max(sum(map(len, simple)), 1), 1)
    return list(map(_in_common_labels, sample_sentences(simple, share, seed=0))) if words else []


def language_of_file(path: str) -> str:
    if named := re.match(rf"({_NAME})-", files.file_name(path)):
        return named[1]
    if re.fullmatch(_NAME, folder := PurePath(path).parent.name):
        return folder
    cause = (
        "its name does not give its language; "
        "name it as in de_gsd-ud-train.conllu, or put it in a folder such as de"
    )
    raise InputError(path, None, cause)


def _in_common_labels(sentence: Sentence) -> Sentence:
    def common(feats: str) -> str:
        kept = (value for value in feats.split("|") if value.partition("=")[0] in _COMMON_FEATURES)
        return "|".join(kept) or BLANK

    columns = {
        "lemma": [BLANK] * len(sentence),
        "xpos": [BLANK] * len(sentence),
        "feats": list(map(common, sentence.column("feats"))),
        "deprel": [relation.partition(":")[0] for relation in sentence.column("deprel")],
    }
    lacking = (*sentence.unannotated, "xpos")
    return replace(sentence.with_columns(columns), unannotated=lacking, language=ANY_LANGUAGE)
