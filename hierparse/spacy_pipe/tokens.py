"""Which spaCy token stands for each of the words that are parsed."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from hierparse.treebank.offsets import read_token_ranges
from hierparse.treebank.sentence import MAX_SENTENCE_WORDS, Sentence

Span = tuple[int, int]


class Alignment(NamedTuple):
    """`tokens` has a token's index for each word of the sentences. Words may share a token."""

    doc: Doc
    sentences: list[Sentence]
    tokens: list[int]


def with_spacys_tokens(doc: Doc, split: Sequence[Sentence]) -> Alignment:
    """Sentences start where the document says, or else where the model's tokenizer `split` them."""
    if len(doc) > 1 and doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = [_spans(sentence)[0][0] for sentence in split]
    words = [token for token in doc if not token.is_space]
    groups: list[list[str]] = []
    for token in words:
        is_first = not groups or len(groups[-1]) == MAX_SENTENCE_WORDS
        while starts and starts[0] <= token.idx:
            is_first = True
            del starts[0]
        if is_first:
            groups.append([])
        groups[-1].append(" ".join(token.text.split()))
    sentences = [Sentence.from_words(group, source="<doc>") for group in groups]
    return Alignment(doc, sentences, [token.i for token in words])


def retokenized(doc: Doc, split: list[Sentence]) -> Alignment:
    """A new document with the same text. What lies between words becomes a token, as in spaCy."""
    text = doc.text
    spans = [span for sentence in split for span in _word_spans(sentence, text)]
    edges = sorted({0, len(text), *itertools.chain.from_iterable(spans)})
    words: list[str] = []
    spaces: list[bool] = []
    index_at: dict[int, int] = {}
    for start, end in itertools.pairwise(edges):
        if words and text[start] == " ":
            spaces[-1], start = True, start + 1
        if start < end:
            index_at[start] = len(words)
            words.append(text[start:end])
            spaces.append(False)
    new = Doc(doc.vocab, words, spaces, user_data=doc.user_data)
    new.cats, new._context = doc.cats, getattr(doc, "_context", None)
    return Alignment(new, split, [index_at[start] for start, _ in spans])


def _word_spans(sentence: Sentence, text: str) -> Iterator[Span]:
    """The words of a multiword token share its span, unless they spell it out."""
    pairs = zip(_spans(sentence), sentence.column("form"), strict=True)
    for (start, end), group in itertools.groupby(pairs, key=lambda pair: pair[0]):
        forms = [form for _, form in group]
        if "".join(forms) == text[start:end]:
            yield from itertools.pairwise(itertools.accumulate(map(len, forms), initial=start))
        else:
            yield from [(start, end)] * len(forms)


def _spans(sentence: Sentence) -> list[Span]:
    return [(span[0], span[1]) for span in read_token_ranges(sentence) if span]
