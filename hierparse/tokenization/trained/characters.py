"""Reduces characters to what matters for boundaries, so that unseen variants act as seen ones."""

import functools
import unicodedata

import numpy as np

from hierparse.text.normalization import lower

OTHER, SPACE, LOWER, UPPER, CASELESS, DIGIT, MARK, FORMAT, OPENING, CLOSING, PUNCTUATION = range(11)
SHAPES = PUNCTUATION + 1

_SHAPE_OF_CATEGORY = {
    "Ll": LOWER,
    "Lu": UPPER,
    "Lt": UPPER,
    "Cf": FORMAT,
    "Ps": OPENING,
    "Pe": CLOSING,
    "L": CASELESS,
    "N": DIGIT,
    "M": MARK,
    "P": PUNCTUATION,
    "Z": SPACE,
}

# Punctuation whose Unicode name has one of these phrases, the first that fits.
_LATIN_PUNCTUATION = {
    "INVERTED": "(",
    "FULL STOP": ".",
    "DANDA": ".",
    "QUESTION MARK": "?",
    "EXCLAMATION MARK": "!",
}


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def fold(text: str) -> str:
    """The text in lower case, with every digit 0 and Latin stops. Its length stays the same."""
    return "".join(map(_fold_character, text))


@functools.lru_cache(maxsize=1 << 16)
def shape(character: str) -> int:
    category = unicodedata.category(_usual(character))
    return _SHAPE_OF_CATEGORY.get(category, _SHAPE_OF_CATEGORY.get(category[0], OTHER))


def folded_codes_and_shapes(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The work is done once for each distinct character."""
    distinct, places = np.unique(code_points(text), return_inverse=True)
    characters = "".join(map(chr, distinct.tolist()))
    shapes = np.array([shape(character) for character in characters], np.int64)
    return code_points(fold(characters))[places], shapes[places]


def run_bounds(shapes: np.ndarray) -> np.ndarray:
    """Where each run starts, then the length. A run is letters and digits, or one other thing."""
    in_word = np.isin(shapes, (LOWER, UPPER, CASELESS, DIGIT, MARK))
    continues = in_word[1:] & in_word[:-1]
    return np.flatnonzero(np.concatenate([[True], ~continues, [True]]))


@functools.lru_cache(maxsize=1 << 16)
def _fold_character(character: str) -> str:
    return "0" if character.isdecimal() else lower(_usual(character))


def _usual(character: str) -> str:
    if unicodedata.category(character).startswith("P"):
        name = unicodedata.name(character, "")
        for phrase, latin in _LATIN_PUNCTUATION.items():
            if phrase in name:
                return latin
    # Such as superscripts and half-width forms. A spacing accent would become a space.
    compatible = unicodedata.normalize("NFKC", character)[0]
    return character if compatible.isspace() else compatible
