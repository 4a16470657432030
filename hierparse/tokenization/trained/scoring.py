"""Scores a tokenizer on the running text of a treebank."""

import itertools
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from hierparse.text.tokens import Token, Tokenizer
from hierparse.tokenization.trained.written import PARAGRAPH_BREAK, WrittenSentence, lay_out


class SpanScores:
    """F1 of tokens, words and sentences. A word is right in a token that starts where it should."""

    def __init__(self) -> None:
        self._right: Counter[str] = Counter()
        self._total: Counter[str] = Counter()

    def add(self, tokenizer: Tokenizer, sentences: Sequence[WrittenSentence]) -> None:
        text, placed = lay_out(sentences)
        gold = [Token(end - len(t.form), end, is_last, t.words) for t, end, is_last in placed]
        expected, found = _spans(text, gold), _spans(text, _tokenize_paragraphs(tokenizer, text))
        for metric in expected:
            self._right[metric] += (expected[metric] & found[metric]).total()
            self._total[metric] += expected[metric].total() + found[metric].total()

    def errors(self, metric: str) -> int:
        """How many spans only the treebank or only the tokenizer has."""
        return self._total[metric] - 2 * self._right[metric]

    def percentages(self) -> dict[str, float]:
        return {name: 200 * self._right[name] / total for name, total in self._total.items()}


def _tokenize_paragraphs(tokenizer: Tokenizer, text: str) -> list[Token]:
    paragraphs = text.split(PARAGRAPH_BREAK)
    offsets = itertools.accumulate((len(paragraph) + 1 for paragraph in paragraphs), initial=0)
    tokens = []
    for offset, found in zip(offsets, tokenizer.tokenize(paragraphs), strict=False):
        found[-1] = found[-1]._replace(sentence_end=1.0)
        tokens += [t._replace(start=t.start + offset, end=t.end + offset) for t in found]
    return tokens


def _spans(text: str, tokens: list[Token]) -> dict[str, Counter[Hashable]]:
    sentence_ends = [token.end for token in tokens if token.sentence_end >= 0.5]
    spans: dict[str, Iterable[Hashable]] = {
        "Tokens": ((token.start, token.end) for token in tokens),
        "Words": (
            (token.start, word.lower())
            for token in tokens
            for word in token.words or [text[token.start : token.end]]
        ),
        "Sentences": itertools.pairwise([0, *sentence_ends]),
    }
    return {metric: Counter(items) for metric, items in spans.items()}
