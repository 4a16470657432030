"""Finds where direct speech meets its tag, as in `"Why?" he asked`."""

from collections.abc import Iterator

import regex

from hierparse.text.offsets import Span
from hierparse.tokenization.known_words import KnownWords

_CLOSING = r"(?: ?[\"'\p{Pe}--\)\]]){1,2}"
_SPEECH_END = regex.compile(
    rf"(?:(?<![?!])[?!]|,|\.\.\.|--)[?!]*+"
    rf"(?:(?P<quote>{_CLOSING})(?:,? |,? ?--? ?)|(?<=[?!.]) (?P<dash>--? ?)?)",
    regex.V1,
)
_BEFORE_SPEECH = regex.compile(': "')
_NAME = r"(?:\p{Lu}[\p{L}\p{M}'\-]*\.? ){1,3}"
# Other languages put a tag's verb first, where its lower case is enough to go by.
_NAME_AND_VERB = regex.compile(rf"({_NAME})(?:(?:had|was|would|\w+ly) )?([a-z]+(?:d|s|ing|t|n))\b")
_ENGLISH_REPORTING_VERBS = frozenset(
    """add announce answer ask bark beg began bellow breathe call complain continue counter cry
    declare demand echo enquire entreat exclaim explain falter gasp groan growl grumble grunt hiss
    implore inquire insist interject interrupt moan murmur muse mutter object observe offer persist
    plead protest query question rejoin remark repeat reply respond retort roar said say scream
    shout shriek sigh snap snarl sneer snort sob stammer suggest tease tell thought told urge
    venture wail warn whisper wonder yell""".split()
)
_INFLECTION = regex.compile(r"ie[ds]$|(?<=(.))\1(?:ed|ing)$|(?:ed|e?s|ing)$")


def tagged_speech_ends(text: str, known: KnownWords) -> Iterator[Span]:
    """The punctuation between speech and its tag, in which no sentence ends."""
    is_dialogue = text.startswith("-")  # a dash opens the speech, and nothing closes it
    for match in _SPEECH_END.finditer(text):
        following = text[match.end() : match.end() + 1]
        is_lower = following != following.title()  # `islower` holds for all of Georgian
        if not match["quote"]:
            is_tagged = is_lower and (is_dialogue or bool(match["dash"]))
        else:
            is_tagged = is_lower or "," in match[0] or _names_speaker(text, match.end(), known)
        if is_tagged:
            yield match.span()


def introducing_colons(text: str) -> Iterator[Span]:
    """A tag may also come first, as in `He said: "Go."`"""
    return ((m.start(), m.start() + 1) for m in _BEFORE_SPEECH.finditer(text))


def _names_speaker(text: str, place: int, known: KnownWords) -> bool:
    """Whether a name or `I` follows, with a verb that reports speech."""
    match = _NAME_AND_VERB.match(text, place)
    if not match:
        return False
    first = match[1].split()[0]
    if first != "I" and first.lower() in known.function_words:
        return False  # in a tag, it would be in lower case
    stem = _INFLECTION.sub("", match[2])
    return not _ENGLISH_REPORTING_VERBS.isdisjoint([match[2], stem, stem + "e", stem + "y"])
