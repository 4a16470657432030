"""The one path from a network's scores to annotated sentences."""

import itertools
import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

from hierparse.annotation import kept, tag_confidence
from hierparse.annotation.agreement import Agreement
from hierparse.annotation.codecs import codec_from_settings
from hierparse.annotation.codecs.codec import Codec
from hierparse.annotation.codecs.labels import LabelSet, RelationSet, annotated_values
from hierparse.annotation.codecs.lemmas import LemmaRules, looked_up_lemmas
from hierparse.annotation.codecs.lemmas.examples import BORROWED
from hierparse.annotation.enhanced import with_enhanced_graph
from hierparse.annotation.featuriser import whole_forms
from hierparse.annotation.labeller import AgreeingLabeller, AgreementCosts, Labeller
from hierparse.annotation.network_scores import Scores, Temperatures
from hierparse.annotation.options import PLAIN, Options
from hierparse.annotation.tag_choice import Given, TagChoice, TagSets
from hierparse.annotation.tree_finder import Tree, TreeFinder
from hierparse.errors import HierparseError
from hierparse.languages.choice import Languages
from hierparse.languages.dictionaries import dictionary_of
from hierparse.languages.names import code_of_treebank, language_code
from hierparse.record import Record
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.usual_spelling import UsualSpelling
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import TAG_COLUMNS, Ranking, Sentence
from hierparse.treebank.streams import made_ahead
from hierparse.treebank.trees import has_tree

# For each column, one sentence's values. They may run on into the padding.
Columns = Mapping[str, list[str]]


@dataclass(frozen=True)
class Annotator:
    """Turns a network's scores into the annotation of one language.

    Without `temperatures` it is not calibrated, and without `agreement` each column stands alone.
    `rows` are as in the record. The `known` words are its tokenizer's, and show its usual spelling.
    """

    tags: Sequence[Codec] = ()
    relations: RelationSet | None = None
    decoder: str = "mst"
    temperatures: Temperatures | None = None
    agreement: Agreement | None = None
    rows: Mapping[str, Sequence[int]] | None = None
    known: KnownWords = field(default_factory=KnownWords, compare=False, repr=False)

    @classmethod
    def from_record(cls, record: Record) -> "Annotator":
        return cls(
            list(map(codec_from_settings, record.codecs)),
            RelationSet(**record.relations) if record.relations else None,
            record.decoder,
            Temperatures(**record.calibration) if record.calibration else None,
            Agreement(**record.agreement) if record.agreement else None,
            record.rows,
            KnownWords.of_record(record),
        )

    def record_fields(self) -> dict[str, Any]:
        return {
            "codecs": [codec.to_settings() for codec in self.tags],
            "relations": self.relations and asdict(self.relations),
            "decoder": self.decoder,
            "calibration": self.temperatures and asdict(self.temperatures),
            "agreement": self.agreement and asdict(self.agreement),
            "rows": self.rows,
        }

    @property
    def codecs(self) -> dict[str, Codec]:
        """The codec of each column, the relations included."""
        relations = [] if self.relations is None else [self.relations]
        return {codec.column: codec for codec in [*self.tags, *relations]}

    def columns(self, language: str) -> list[str]:
        """The columns that it fills in a sentence of this language."""
        tree = [] if self.relations is None else ["head"]
        return [*self.codecs, *tree, *(["lemma"] if self._looks_up_lemmas(language) else [])]

    def _looks_up_lemmas(self, language: str) -> bool:
        """A language without a treebank takes its lemmas from a dictionary, if it has one."""
        lacks_them = "lemma" in (self.rows or ()) and "lemma" not in self.codecs
        return lacks_them and bool(dictionary_of(language))

    def annotated_values(self, sentence: Sentence, column: str) -> list[str | None]:
        """A column with None where it is not annotated."""
        for codec in self.tags:
            if codec.column == column:
                return codec.annotated(sentence)
        return annotated_values(sentence, column)

    def in_usual_spelling(self, sentence: Sentence) -> Sentence:
        """The sentence with the `usual_forms` that the network and the codecs are to read."""
        forms = self._spelling_of(sentence.language).words(whole_forms(sentence))
        return replace(sentence, usual_forms=forms) if forms else sentence

    def _written_lemmas(self, sentence: Sentence, lemmas: list[str]) -> list[str]:
        spelling, forms = self._spelling_of(sentence.language), whole_forms(sentence)
        return spelling.lemmas(lemmas, sentence.usual_forms or forms, forms)

    def _spelling_of(self, language: str) -> UsualSpelling:
        if language not in self._spellings:
            known = replace(self.known, language=self.known.language or code_of_treebank(language))
            self._spellings[language] = UsualSpelling(known, self._training_forms)
        return self._spellings[language]

    @cached_property
    def _spellings(self) -> dict[str, UsualSpelling]:
        return {}

    def _training_forms(self) -> Iterator[str]:
        """A fine-tuned model's lemmas may have seen words that its tokenizer has not.

        Borrowed examples may be in a spelling that the network has not learned.
        """
        labels = self.codecs["lemma"].labels if "lemma" in self.codecs else ()
        own = (label for label in labels if not label.endswith(f"\t{BORROWED}"))
        return (label.partition("\t")[0] for label in own)

    def annotate(
        self, sentences: Sequence[Sentence], scores: Scores, options: Options = PLAIN
    ) -> list[Sentence]:
        """Copies of the sentences with tags, lemmas and a tree filled in."""
        given = _given_values(sentences, options)
        tags = TagChoice(self._tag_sets, scores.tags, sentences, given)
        trees = self._find_trees(sentences, scores, tags, options)
        chosen = dict(tags.values)
        if self.agreement and self.agreement.features:
            languages = (sentence.language for sentence in sentences)
            permitted = self.agreement.permitted_feats
            chosen["feats"] = list(map(permitted, languages, chosen["upos"], chosen["feats"]))
        if options.keep_annotation:
            # A lemma follows the tags as they will be written, with the blanks that are kept.
            for name, predicted in list(chosen.items()):
                written = (self.annotated_values(sentence, name) for sentence in sentences)
                chosen[name] = list(map(kept.filled, written, predicted))
        for codec in self.tags:
            if codec.column not in chosen:
                chosen[codec.column] = codec.decode(scores.tags[codec.column], sentences, chosen)
        if self._looks_up_lemmas(sentences[0].language):
            chosen["lemma"] = looked_up_lemmas(sentences, chosen)
        if "lemma" in chosen:
            chosen["lemma"] = list(map(self._written_lemmas, sentences, chosen["lemma"]))
        columns = [{name: rows[k] for name, rows in chosen.items()} for k in range(len(sentences))]
        for (k, word), values in given.items() if options.lexicon else ():
            for name, value in values.items():
                columns[k].setdefault(name, sentences[k].column(name))[word] = value
        if trees is None:
            return [self._fill(*pair, options) for pair in zip(sentences, columns, strict=True)]
        rows = zip(sentences, columns, trees, strict=True)
        results = [self._with_trees(*row, options) for row in rows]
        if options.confidence and self._tag_weights:
            for k, result in enumerate(results):
                clues = self.clues(result, scores, k)
                its_given = [given.get((k, word), {}) for word in range(len(result))]
                sure = self._tag_confidences(sentences[k], its_given, clues, options)
                others = tuple(replace(tree, tag_confidences=sure) for tree in result.alternatives)
                results[k] = replace(result, tag_confidences=sure, alternatives=others)
        return results

    def clues(self, annotated: Sentence, scores: Scores, place: int) -> np.ndarray:
        """What the confidence of tags goes by, for the sentence at this place of the batch."""
        of_sentence = {column: its[place] for column, its in scores.tags.items()}
        if annotated.usual_forms:
            spelling = self._spelling_of(annotated.language)
            usual = [spelling.in_usual_letters(lemma).text for lemma in annotated.column("lemma")]
            annotated = annotated.with_columns({"lemma": usual})
        return tag_confidence.clues_of(annotated, self.codecs, of_sentence)

    def _tag_confidences(
        self,
        sentence: Sentence,
        given: Sequence[Mapping[str, str]],
        clues: np.ndarray,
        options: Options,
    ) -> dict[str, list[float]]:
        """A value that is kept, or that the lexicon gives, is certain."""
        confidences = {}
        for column, weights in self._tag_weights.items():
            shares = tag_confidence.probabilities(clues, weights)
            shares[[column in values for values in given]] = 1
            if options.keep_annotation:  # lemmas, and blanks that are values, are kept too
                shares[list(map(bool, self.annotated_values(sentence, column)))] = 1
            confidences[column] = shares.tolist()
        return confidences

    @cached_property
    def _tag_weights(self) -> dict[str, list[float]]:
        """A fine-tuned model may predict fewer columns than its calibration has."""
        fitted = self.temperatures.tags if self.temperatures else {}
        return {column: its for column, its in fitted.items() if column in self.codecs}

    def _find_trees(
        self, sentences: Sequence[Sentence], scores: Scores, tags: TagChoice, options: Options
    ) -> list[list[Tree]] | None:
        if scores.tree is None or self.relations is None:
            return None
        labeller = Labeller(self.relations, scores.tree)
        if self._costs:
            labeller = AgreeingLabeller(
                self.relations, scores.tree, self._costs, tags, sentences, options.keep_annotation
            )
        temperatures = self.temperatures or Temperatures()
        return TreeFinder(
            sentences, scores.tree, labeller, self.decoder, temperatures, options
        ).find()

    @cached_property
    def _tag_sets(self) -> TagSets:
        codecs = [c for c in self.tags if isinstance(c, LabelSet) and c.column in TAG_COLUMNS]
        lemmas = next((c for c in self.tags if isinstance(c, LemmaRules)), None)
        return TagSets(codecs, self.agreement, lemmas)

    @cached_property
    def _costs(self) -> AgreementCosts | None:
        if self.agreement is None or self.relations is None:
            return None
        return AgreementCosts.of(self.agreement, self._tag_sets.upos, self.relations.labels)

    def _with_trees(
        self, sentence: Sentence, tags: Columns, trees: Sequence[Tree], options: Options
    ) -> Sentence:
        sentence = sentence.without_remarks()
        results = []
        for rank, tree in enumerate(trees, start=1):
            result = self._fill(sentence, {**tags, **tree.columns}, options)
            if tree.confidences is not None:
                result = replace(result, confidences=tree.confidences)
            if tree.log_probability is not None:
                result = result.ranked(Ranking(rank, tree.log_probability))
            results.append(result)
        best, *others = results
        return replace(best, alternatives=tuple(others)) if others else best

    def _fill(self, sentence: Sentence, columns: Columns, options: Options) -> Sentence:
        words = len(sentence)
        columns = {name: values[:words] for name, values in columns.items()}
        if not "".join(lemmas := columns.get("lemma", ())).isascii():
            # An edit can join a letter to an accent, and given forms need not be in NFC.
            columns["lemma"] = [unicodedata.normalize("NFC", lemma) for lemma in lemmas]
        if options.keep_annotation:
            return kept.fill_blanks(sentence, columns, self.annotated_values)
        return sentence.with_columns(columns)


def _given_values(sentences: Sequence[Sentence], options: Options) -> Given:
    """The lemmas and tags of the lexicon, and over them those that are kept."""
    given: Given = defaultdict(dict)
    for k, sentence in enumerate(sentences if options.lexicon or options.keep_annotation else ()):
        columns: list[tuple[str, Sequence[str | None]]] = []
        if lexicon := options.lexicon:
            forms = whole_forms(sentence)
            columns += [(column, lexicon.values(forms, column)) for column in ("lemma", "upos")]
        if options.keep_annotation:
            columns += [(column, sentence.column(column)) for column in TAG_COLUMNS]
        for column, values in columns:
            for word, value in enumerate(values):
                if value and value != BLANK:
                    given[k, word][column] = value
    return given


def with_description(record: Record, about: Mapping[str, Any]) -> Record:
    """Adds `about` to the record's description. A named language brings its dictionary."""
    about = {**record.about, **about}
    if (name := about.get("language")) and record.languages:
        raise HierparseError("this model has several languages, so it cannot be given one")
    for language in record.languages or [""]:
        code = language_code(language or name or "")
        codecs = map(codec_from_settings, record.of_language(language).codecs)
        settings = [codec.for_language(code).to_settings() for codec in codecs]
        record = record.with_language(language, codecs=settings)
    return replace(record, about=about)


class Scorer(Protocol):
    """What archives and exports have in common."""

    @property
    def annotator(self) -> Annotator:
        """The annotator of a one-language model, or else for languages without their own."""
        ...

    def annotator_of(self, language: str) -> Annotator: ...

    def score(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[int], Scores]]:
        """Batch by batch, the positions and scores of the sentences that have words."""
        ...


def require_probabilities(scorer: Scorer, options: Options) -> None:
    """Refuse a tagger, and warn of a parser that has not been calibrated, if the options care."""
    if options.needs_probabilities and scorer.annotator.relations is None:
        raise HierparseError("confidence, minimum risk and k best need a parser as the last model")
    if options.enhanced and scorer.annotator.relations is None:
        raise HierparseError("enhanced dependencies need a parser as the last model")
    if options.needs_probabilities and scorer.annotator.temperatures is None:
        logging.getLogger("hierparse").warning(
            "This model's probabilities are not calibrated; run `hierparse calibrate` on it."
        )


def annotate_with(
    scorer: Scorer, sentences: Sequence[Sentence], options: Options = PLAIN, ahead: int = 0
) -> list[Sentence]:
    """With `ahead`, another thread scores that many batches before their turn."""
    results = list(sentences)
    for batch, _, annotated in annotated_batches(scorer, sentences, options, ahead):
        for position, result in zip(batch, annotated, strict=True):
            results[position] = result
    return results


def annotated_batches(
    scorer: Scorer, sentences: Sequence[Sentence], options: Options, ahead: int = 0
) -> Iterator[tuple[list[int], Scores, list[Sentence]]]:
    """Batch by batch: the positions of the sentences, their scores, and their annotation."""
    options.refuse_too_long(sentences, scorer.annotator.decoder)
    scored = scorer.score(shown := _in_usual_spelling(scorer, sentences))
    for batch, scores in made_ahead(scored, ahead) if ahead else scored:
        annotator = scorer.annotator_of(sentences[batch[0]].language)
        annotated = annotator.annotate([shown[k] for k in batch], scores, options)
        yield batch, scores, [_as_written(s) if s.usual_forms else s for s in annotated]


def _in_usual_spelling(scorer: Scorer, sentences: Sequence[Sentence]) -> list[Sentence]:
    """Language by language, since only the last few are kept open."""
    shown = list(sentences)
    places = sorted((sentence.language, k) for k, sentence in enumerate(shown) if len(sentence))
    for language, group in itertools.groupby(places, itemgetter(0)):
        annotator = scorer.annotator_of(language)
        for _, place in group:
            shown[place] = annotator.in_usual_spelling(shown[place])
    return shown


def _as_written(sentence: Sentence) -> Sentence:
    """The next model may have learned another spelling."""
    others = tuple(map(_as_written, sentence.alternatives))
    return replace(sentence, usual_forms=(), alternatives=others)


def with_enhanced_graphs(
    given: Sequence[Sentence], parsed: list[Sentence], options: Options, languages: Languages
) -> list[Sentence]:
    """The `parsed` sentences with their graphs, if the options ask for those."""

    def enhanced(before: Sentence, after: Sentence) -> Sentence:
        if options.keep_annotation and before.has_enhanced_graph and has_tree(before):
            return after
        return with_enhanced_graph(after, languages.own_language(after.language) or after.language)

    return list(map(enhanced, given, parsed)) if options.enhanced else parsed
