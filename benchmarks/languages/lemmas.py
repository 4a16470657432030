"""The lemma codecs of the bundled multilingual model, which are made after its network is trained.

A language's lemmas follow its first treebank. Its other treebanks and its inflection table lend
examples, which count as evidence.
"""

import lzma
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from hierparse.annotation.codecs.lemmas import LemmaRules
from hierparse.annotation.codecs.lemmas.edits import Edit, halves_between
from hierparse.annotation.codecs.lemmas.examples import BORROWED, Example, examples_in, is_fixed
from hierparse.languages.dictionaries import dictionary_of
from hierparse.text.normalization import lower
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import DEPREL, FORM, HEAD, Sentence

_UPOS_OF_CELL = {"N": "NOUN", "ADJ": "ADJ", "V": "VERB", "V.PTCP": "VERB", "V.CVB": "VERB"}
_MOST_FROM_TREEBANKS, _SAMPLE_OF_TABLE = 16_000, 6_000
# A source lends the words of a UPOS if it gives such a share of the common ones the same lemma.
_LEAST_AGREEMENT = 0.7


def lemma_codec(language: str, trained: LemmaRules, data: Path, treebanks: Path) -> LemmaRules:
    """The finished codec, with the edits and respellings that the network was `trained` with."""
    own = _examples(treebanks / language)
    if not own:
        return trained
    siblings = [_examples(folder) for folder in sorted(treebanks.glob(f"{language}_*"))]
    own = _without_slips(own, [example for its in siblings for example in its], language)
    lent = Counter(example for its in siblings for example in _agreeing(its, own))
    borrowed = [example for example, _ in lent.most_common(_MOST_FROM_TREEBANKS)]
    table = _agreeing(_table(data / f"inflections/{language}.tsv.xz"), own)
    borrowed += _worth_keeping(table, {example.lemma for example in (*own, *lent)}, language)
    # Sorted examples compress far better, and only the lemmas of one word need their order.
    by_frequency = [example for example, _ in Counter(own).most_common()]
    examples = sorted(by_frequency, key=lambda e: (e.upos, lower(e.form)))
    examples += sorted(set(borrowed), key=lambda e: (e.upos, e.lemma, e.form))
    return trained.with_examples(list(map("\t".join, examples)), language)


def _examples(folder: Path) -> list[Example]:
    sentences = map(_as_seen_by_codec, read_treebank(folder / "train.conllu"))
    return [example for sentence in sentences for example in examples_in(sentence)]


def _as_seen_by_codec(sentence: Sentence) -> Sentence:
    """The model predicts no XPOS, and a lemma is chosen without the tree.

    So a verb's lemma loses a particle that stands elsewhere, or *fietsen* would always be
    *neerfietsen*.
    """
    forms, lemmas = sentence.column("form"), sentence.column("lemma")
    for word in (word for word in sentence.words if word[DEPREL] == "compound:prt"):
        verb, particle = int(word[HEAD]) - 1, lower(word[FORM])
        if not lower(forms[verb]).startswith(particle):
            lemmas[verb] = lemmas[verb].removeprefix(particle) or lemmas[verb]
    return sentence.with_columns({"lemma": lemmas, "xpos": [BLANK] * len(sentence)})


def _table(path: Path) -> Iterator[Example]:
    lines = lzma.decompress(path.read_bytes()).decode().splitlines() if path.exists() else []
    for lemma, form, cell in (line.split("\t") for line in lines):
        upos = _UPOS_OF_CELL.get(cell.partition(";")[0])
        if upos and " " not in form + lemma and not is_fixed(form):
            yield Example(form, lemma, upos)


def _without_slips(own: list[Example], others: Sequence[Example], language: str) -> list[Example]:
    """A slip is an edit that occurs once, where the dictionary and `others` agree on another."""

    def edit_of(example: Example) -> tuple[Edit, Edit]:
        return halves_between(lower(example.form), lower(example.lemma))

    dictionary, edits = dictionary_of(language), Counter(map(edit_of, own))
    elsewhere = {example[:3] for example in others}
    return [
        e
        for e in own
        if edits[edit_of(e)] > 1
        or e[:3] in elsewhere
        or (e.form, dictionary.get(e.form), e.upos) not in elsewhere
    ]


def _agreeing(source: Iterable[Example], own: Sequence[Example]) -> list[Example]:
    """The source's words that the treebank lacks, of each UPOS in which the two agree."""
    lemmas_of = defaultdict(set)
    for example in set(own):
        lemmas_of[lower(example.form), example.upos].add(lower(example.lemma))
    examples = [Example(*e[:3], BORROWED) for e in source if e.is_regular]
    lead: dict[str, float] = defaultdict(float)
    for form, lemma, upos, _ in sorted(set(examples)):
        if known := lemmas_of.get((lower(form), upos)):
            lead[upos] += (lower(lemma) in known) - _LEAST_AGREEMENT
    return [e for e in examples if lead[e.upos] >= 0 and (lower(e.form), e.upos) not in lemmas_of]


def _worth_keeping(table: Sequence[Example], common: set[str], language: str) -> list[Example]:
    """An even sample, and the forms of common words that the dictionary does not get right."""
    rows = sorted(set(table), key=lambda e: (zlib.crc32(e.form.encode()), e))
    dictionary = dictionary_of(language)
    rest = (e for e in rows[_SAMPLE_OF_TABLE:] if e.lemma in common)
    return rows[:_SAMPLE_OF_TABLE] + [e for e in rest if dictionary.get(e.form) != e.lemma]
