"""The words that `ignore_punctuation` leaves out."""

from hierparse.treebank.sentence import UPOS, XPOS, Row

# Wang and Chang's, from the Penn Treebank and the Chinese Treebank, and UD's.
PUNCTUATION_TAGS = frozenset(["``", "''", ":", ",", ".", "PU", "PUNCT"])

# The Penn tags of symbols that their rule scores, although UD may call them punctuation.
_SCORED_PENN_TAGS = frozenset("( ) -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- # $ HYPH LS NFP SYM".split())


def is_punctuation(word: Row) -> bool:
    """Each word is judged alone, so the answer is the same in a batch as in the whole file."""
    if word[XPOS] in _SCORED_PENN_TAGS:
        return False
    return word[XPOS] in PUNCTUATION_TAGS or word[UPOS] in PUNCTUATION_TAGS
