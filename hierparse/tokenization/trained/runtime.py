"""Runs a trained tokenizer on onnxruntime, for archives and exports alike."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from hierparse.onnx_sessions import open_session
from hierparse.tokenization.contract import Token
from hierparse.tokenization.trained.characters import FORMAT, MARK, code_points, fold, shape
from hierparse.tokenization.trained.expansion import Expander
from hierparse.tokenization.trained.features import Featuriser
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.windows import score_in_windows
from hierparse.tokenization.trained.written import PARAGRAPH_BREAK

# The columns of the graph's output: two logits, then a score for each edit.
_TOKEN_END, _SENTENCE_END, _EDITS = 0, 1, slice(2, None)
_GROUP_CHARACTERS = 100_000  # texts are featurised together until they reach this


def tokenizer_settings(inventory: Inventory, graph: bytes) -> dict[str, Any]:
    return {"inventory": asdict(inventory), "graph": base64.b64encode(graph).decode("ascii")}


class TrainedTokenizer:
    """A `Tokenizer`, built from the `tokenizer` entry of a model's record."""

    def __init__(self, settings: dict[str, Any]) -> None:
        inventory = Inventory(**settings["inventory"])
        self._session = open_session(base64.b64decode(settings["graph"]))
        self._featuriser = Featuriser(inventory)
        self._expander = Expander(inventory)
        self._characters = set(inventory.characters)
        self._inner_spaces = {tuple(pair) for pair in inventory.inner_spaces}

    def tokenize(self, texts: Sequence[str]) -> list[list[Token]]:
        return [tokens for group in _groups(texts) for tokens in self._tokenize_group(group)]

    def _tokenize_group(self, texts: list[str]) -> Iterator[list[Token]]:
        shown = [self._shown_places(text) for text in texts]
        framed = [
            PARAGRAPH_BREAK + _take(text, places) + PARAGRAPH_BREAK
            for text, places in zip(texts, shown, strict=True)
        ]
        # No feature looks across a paragraph break, other than the bigram that starts at one.
        features = self._featuriser("".join(framed) + PARAGRAPH_BREAK)
        scored = score_in_windows(self._session, features, [len(text) for text in framed])
        for text, places, scores in zip(texts, shown, scored, strict=True):
            yield self._tokens(text, _spread(scores[1:-1], places, text))

    def _shown_places(self, text: str) -> np.ndarray:
        """The network does not see accents and invisible characters that training never showed."""
        hidden = "".join(
            character
            for character in set(text)
            if shape(character) in (MARK, FORMAT) and fold(character) not in self._characters
        )
        is_shown = np.ones(len(text), bool)
        if hidden:
            # Where they stand alone, their space goes with them.
            for match in re.finditer(f"(?<![^ ])[{hidden}]+(?: |$)|[{hidden}]+", text):
                is_shown[match.start() : match.end()] = False
        return np.flatnonzero(is_shown)

    def _tokens(self, text: str, scores: np.ndarray) -> list[Token]:
        is_space = code_points(text) == ord(" ")
        is_last = scores[:, _TOKEN_END] > 0
        before_space = np.flatnonzero(is_space) - 1
        for place in before_space[~is_last[before_space]].tolist():
            is_last[place] = (shape(text[place]), shape(text[place + 2])) not in self._inner_spaces
        is_last[-1] = True
        ends = np.flatnonzero(is_last & ~is_space) + 1
        starts = np.concatenate([[0], ends[:-1] + is_space[ends[:-1]]])
        sentence_ends = 0.5 + 0.5 * np.tanh(scores[ends - 1, _SENTENCE_END] / 2)  # the sigmoid
        tokens = list(map(Token, starts.tolist(), ends.tolist(), sentence_ends.tolist()))

        edited = np.flatnonzero((scores[:, _EDITS].argmax(1) > 0) & ~is_space)
        for number in np.unique(np.searchsorted(ends, edited, side="right")).tolist():
            start, end, sentence_end, _ = tokens[number]
            words = self._expander.words(text[start:end], scores[start:end, _EDITS])
            tokens[number] = Token(start, end, sentence_end, words)
        return tokens


def _groups(texts: Sequence[str]) -> Iterator[list[str]]:
    group, size = [], 0
    for text in texts:
        group.append(text)
        size += len(text)
        if size >= _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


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
