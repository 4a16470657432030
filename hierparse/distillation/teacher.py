"""A parser as a teacher: it annotates the parts of a sample, and hands down its record."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hierparse import files
from hierparse.annotation.agreement import Agreement
from hierparse.annotation.annotator import annotated_batches
from hierparse.annotation.codecs.codec import Codec, on_host
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.annotation.codecs.lemmas import LemmaRules
from hierparse.annotation.lessons import fit_projection, lessons_beside, lessons_of
from hierparse.annotation.options import Options
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
from hierparse.inference.model_file import open_models
from hierparse.inference.parser import Parser
from hierparse.languages.choice import Languages
from hierparse.languages.names import code_of_treebank
from hierparse.migrations import lemma_examples
from hierparse.record import Record, with_ancestor
from hierparse.tokenization.choice import Tokenizers
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence
from hierparse.treebank.streams import in_batches

# More than a parser's usual window, since more sentences then share a batch of the encoder.
_WINDOW_WORDS = 10_000
_MOST_LEMMA_EXAMPLES, _LEAST_SIGHTINGS = 20_000, 2


class Teacher:
    """`language` is as the model names it, and `code` is its ISO code, if that is known."""

    def __init__(self, model: PathLike, language: str | None, packages: Sequence[str] = ()) -> None:
        with open_models([model], packages) as (opened,):
            self._record, self.path = opened.record, opened.path
            languages = Languages([opened.record], language)
            choice = languages.choice(language)
            if choice.tell:
                raise HierparseError("a student has one language; name it, as in --language de")
            stage = None if opened.only_tokenizes else opened.stage(cuda_device=None)
            if stage is None or stage.scorer.annotator.relations is None:
                raise InputError(model, None, "a teacher must be a parser")
        self.name, self.language, self.threads = files.file_name(model), choice.named, stage.threads
        self.code = code_of_treebank(choice.named) or languages.own_language()
        self.parser = Parser([stage], Tokenizers(languages))

    def projection(self, sentences: list[Sentence]) -> np.ndarray:
        """How its word vectors are narrowed for the student."""
        vectors = [
            row[: len(sentences[position])]
            for batch, scores in self.parser.scorer.score(sentences)
            for position, row in zip(batch, on_host(scores.words), strict=True)
        ]
        return fit_projection(np.concatenate(vectors))

    def annotate(self, sentences: list[Sentence], projection: np.ndarray, output: Path) -> None:
        """Writes the lessons first, so that a CoNLL-U file shows that both are whole."""
        scorer, annotated, lessons = self.parser.scorer, [], []
        annotator = scorer.annotator_of(self.language)
        for window in in_batches(sentences, len, _WINDOW_WORDS):
            found: dict[int, tuple[Sentence, np.ndarray]] = {}
            for batch, scores, parsed in annotated_batches(scorer, window, Options()):
                taught = lessons_of(parsed, scores, annotator, projection)
                found.update(zip(batch, zip(parsed, taught, strict=True), strict=True))
            annotated += [found[position][0] for position in range(len(window))]
            lessons += [found[position][1] for position in range(len(window))]
        with files.replacing(lessons_beside(output)) as scratch, scratch.open("wb") as stream:
            np.save(stream, np.concatenate(lessons))
        write_treebank(annotated, output)

    def record_for_student(self, annotated: Iterable[Sentence]) -> Record:
        """Its labels, lemma rules, agreement, tokenizer and credits. `annotated` is its output."""
        whole, annotator = self._record, self.parser.scorer.annotator_of(self.language)
        about = with_ancestor(whole.about, "teachers", self.name)
        credits = {"teachers": about["teachers"] + about.get("parents", [])}
        about = credits | {name: about[name] for name in ["licence"] if name in about}
        tags = list(map(_without_addresses, annotator.tags))
        own = replace(annotator, tags=tags, rows=None, temperatures=None)
        record = Record(**own.record_fields())
        tokenizer = whole.of_language(self.language).tokenizer or whole.tokenizer
        if whole.languages and self.language not in whole.languages:
            record = self._narrowed(record, list(annotated))
        if record.agreement and (features := record.agreement["features"].get(self.language)):
            permitted = dict.fromkeys([ANY_LANGUAGE, self.code], features)
            record = replace(record, agreement=record.agreement | {"features": permitted})
        language = {"language": self.code} if self.code else {}
        return replace(record, tokenizer=tokenizer, about=about | language)

    def _narrowed(self, record: Record, sentences: list[Sentence]) -> Record:
        """A language without a treebank has the FEATS of all others, and no rules for lemmas."""

        def learned(kind: type[Codec], column: str, least: int, most: int | None) -> Codec | None:
            counts = Counter(itertools.chain(*(kind.entries(s, column) for s in sentences)))
            labels = [label for label, count in counts.most_common(most) if count >= least]
            return kind.learn(column, labels, has_upos=True)

        new = [
            learned(LabelSet, "feats", _LEAST_SIGHTINGS, None),
            learned(LemmaRules, "lemma", 1, _MOST_LEMMA_EXAMPLES),
        ]
        codecs = [settings for settings in record.codecs if settings["column"] == "upos"]
        codecs += [codec.for_language(self.code).to_settings() for codec in filter(None, new)]
        tags = {"tags": Agreement.learn(sentences).tags}
        agreement = record.agreement and record.agreement | tags
        return replace(record, codecs=codecs, agreement=agreement)


def _without_addresses(codec: Codec) -> Codec:
    """Lemma rules skip an example that is an address, and a student should not even store it."""
    if not isinstance(codec, LemmaRules):
        return codec
    return replace(codec, labels=list(map("\t".join, lemma_examples(codec.labels))))
