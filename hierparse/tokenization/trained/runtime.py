"""Runs a trained tokenizer in overlapping windows, for archives and exports alike."""

import base64
import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from hierparse.files.onnx_sessions import open_session
from hierparse.text.tokens import Token
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.trained.characters import FORMAT, MARK, code_points, fold, shape
from hierparse.tokenization.trained.elisions import spaces_elisions, with_spaced_elisions
from hierparse.tokenization.trained.expansion import Expander
from hierparse.tokenization.trained.features import Featuriser
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.written import PARAGRAPH_BREAK
from hierparse.treebank.sentence import ANY_LANGUAGE
from hierparse.treebank.streams import in_batches

# The columns of the graph's output: two logits, then a score for each edit.
_TOKEN_END, _SENTENCE_END, _EDITS = 0, 1, slice(2, None)
_GROUP_CHARACTERS = 100_000  # texts are featurised together until they reach this
_COMMON_WORDS = 4_000
_SEPARATED_DIGIT = re.compile(r"[.,]\d")

# A text is scored STRIDE characters at a time, read with up to MARGIN more on either side.
STRIDE, MARGIN = 400, 40
_BATCH_CHARACTERS = 6_000
_PADDING_CHARACTERS = 200  # about what one more batch costs

# From features (characters, batch, features) and lengths to scores (characters, batch, columns).
Network = Callable[[np.ndarray, np.ndarray], np.ndarray]


class TrainedTokenizer:
    def __init__(self, inventory: Inventory, network: Network) -> None:
        self._inventory, self._network = inventory, network
        self._featuriser = Featuriser(inventory)
        self._expander = Expander(inventory.edits, inventory.expansions)
        self._characters = set(inventory.characters)
        self._inner_spaces = {tuple(pair) for pair in inventory.inner_spaces}
        self._spaces_elisions = spaces_elisions(inventory)

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> "TrainedTokenizer":
        """Runs the `tokenizer` entry of a model's record on onnxruntime."""
        session = open_session(base64.b64decode(settings["graph"]))

        def network(features: np.ndarray, lengths: np.ndarray) -> np.ndarray:
            return session.run(None, {"features": features, "lengths": lengths})[0]

        return cls(Inventory.from_settings(settings["inventory"]), network)

    def known_words(self) -> KnownWords:
        words = self._inventory.lexicon  # the most frequent first
        common = frozenset(itertools.islice(words, _COMMON_WORDS))
        keeps_stops = any(word[-1] == "." and word[0].isalpha() for word in words)
        # A treebank splits numbers if its text has separators before digits, and no word has.
        in_text, in_words = (
            any(map(_SEPARATED_DIGIT.search, seen)) for seen in (self._inventory.bigrams, words)
        )
        function_words = self._inventory.function_words()
        keeps_numbers = in_words or not in_text
        conventions = keeps_stops, keeps_numbers, self._inventory.tags, self._inventory.expansions
        return KnownWords(ANY_LANGUAGE, words, common, function_words, *conventions)

    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        if self._spaces_elisions:
            return with_spaced_elisions(list(texts), self._inventory, self._tokenize)
        return self._tokenize(texts)

    def _tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        groups = in_batches(texts, len, _GROUP_CHARACTERS)
        return [tokens for group in groups for tokens in self._tokenize_group(group)]

    def _tokenize_group(self, texts: list[str]) -> list[list[Token]]:
        hidden = self._hidden_characters("".join(texts))
        shown = [_shown_places(text, hidden) for text in texts]
        framed = [
            PARAGRAPH_BREAK + _take(text, places) + PARAGRAPH_BREAK
            for text, places in zip(texts, shown, strict=True)
        ]
        # No feature looks across a paragraph break, other than the bigram that starts at one.
        features = self._featuriser("".join(framed) + PARAGRAPH_BREAK)
        scored = score_in_windows(self._network, features, [len(text) for text in framed])
        unframed = (scores[1:-1] for scores in scored)
        return self._tokens(texts, np.concatenate(list(map(_spread, unframed, shown, texts))))

    def _hidden_characters(self, text: str) -> str:
        """The network does not see accents and invisible characters that training never showed."""
        return "".join(
            character
            for character in set(text)
            if shape(character) in (MARK, FORMAT) and fold(character) not in self._characters
        )

    def _tokens(self, texts: list[str], scores: np.ndarray) -> list[list[Token]]:
        """The texts are joined, since a call to numpy costs more than a short text does."""
        text, bounds = "".join(texts), np.cumsum([0, *map(len, texts)])
        is_space = code_points(text) == ord(" ")
        is_last = scores[:, _TOKEN_END] > 0
        before_space = np.flatnonzero(is_space) - 1
        for place in before_space[~is_last[before_space]].tolist():
            is_last[place] = (shape(text[place]), shape(text[place + 2])) not in self._inner_spaces
        is_last[bounds[1:] - 1] = True
        ends = np.flatnonzero(is_last & ~is_space) + 1
        starts = np.concatenate([[0], ends[:-1] + is_space[ends[:-1]]])
        sentence_ends = 0.5 + 0.5 * np.tanh(scores[ends - 1, _SENTENCE_END] / 2)  # the sigmoid
        first_tokens = np.searchsorted(ends, bounds, side="right")
        shifts = np.repeat(bounds[:-1], np.diff(first_tokens))
        fields = (starts - shifts).tolist(), (ends - shifts).tolist(), sentence_ends.tolist()
        tokens = list(map(Token, *fields))

        edited = np.flatnonzero((scores[:, _EDITS].argmax(1) > 0) & ~is_space)
        for number in np.unique(np.searchsorted(ends, edited, side="right")).tolist():
            span = slice(starts[number], ends[number])
            words = self._expander.words(text[span], scores[span, _EDITS])
            tokens[number] = tokens[number]._replace(words=words)
        return [tokens[first:stop] for first, stop in itertools.pairwise(first_tokens.tolist())]


def _shown_places(text: str, hidden: str) -> np.ndarray:
    if not hidden:
        return np.arange(len(text))
    is_shown = np.ones(len(text), bool)
    # Where they stand alone, their space goes with them.
    for match in re.finditer(f"(?<![^ ])[{hidden}]+(?: |$)|[{hidden}]+", text):
        is_shown[match.start() : match.end()] = False
    return np.flatnonzero(is_shown)


def _take(text: str, places: np.ndarray) -> str:
    return text if len(places) == len(text) else "".join(text[place] for place in places.tolist())


def _spread(scores: np.ndarray, places: np.ndarray, text: str) -> np.ndarray:
    """Scores for the whole text. A hidden character joins the one before it, as its accent."""
    if len(places) == len(text):
        return scores
    spread = np.full((len(text), scores.shape[1]), -30, scores.dtype)
    spread[:, _EDITS.start] = 0
    next_shown = np.append(places, len(text))[1:]
    spaces = np.append(np.flatnonzero(code_points(text) == ord(" ")), len(text))
    next_space = spaces[np.searchsorted(spaces, places)]
    spread[np.maximum(np.minimum(next_shown, next_space) - 1, places)] = scores
    return spread


class _Window(NamedTuple):
    """A window reads from `start` to `end`, and keeps the scores from `first` up to `stop`."""

    start: int
    first: int
    stop: int
    end: int


def score_in_windows(
    network: Network, features: np.ndarray, sizes: Sequence[int]
) -> list[np.ndarray]:
    """The scores of each text. `features` has their rows one after another; no window spans two."""
    bounds = [0, *itertools.accumulate(sizes)]
    windows = [
        _Window(
            max(first - MARGIN, start),
            first,
            min(first + STRIDE, end),
            min(first + STRIDE + MARGIN, end),
        )
        for start, end in itertools.pairwise(bounds)
        for first in range(start, end, STRIDE)
    ]
    windows.sort(key=lambda window: window.start - window.end)
    kept = {}
    done = 0
    while done < len(windows):
        width = windows[done].end - windows[done].start
        batch = windows[done : done + _BATCH_CHARACTERS // width]
        padding = itertools.accumulate(width - (window.end - window.start) for window in batch)
        batch = batch[: sum(total <= _PADDING_CHARACTERS for total in padding)]
        done += len(batch)
        starts, _, _, ends = np.array(batch).T
        rows = np.minimum(starts + np.arange(width)[:, None], ends - 1)  # (characters, batch)
        scores = network(features[rows], (ends - starts).astype(np.int32))
        for number, (start, first, stop, _) in enumerate(batch):
            kept[first] = scores[first - start : stop - start, number]
    return np.split(np.concatenate([kept[first] for first in sorted(kept)]), bounds[1:-1])
