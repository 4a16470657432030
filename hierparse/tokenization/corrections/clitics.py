"""Splits pronouns from the word that they are written onto when, and only when, that is a verb."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from hierparse.languages.dictionaries import dictionary_of
from hierparse.text.normalization import lower
from hierparse.text.spans import number_at, set_apart
from hierparse.text.tokens import Token
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.trained.inventory import MULTIWORD

_UNSTRESSED = str.maketrans("áéíóúâêôÁÉÍÓÚÂÊÔ", "aeiouaeoAEIOUAEO")
_INFINITIVE = regex.compile(r"(?:[aeiíoô]r|re)(?:se|si)?$")


class _Joined(NamedTuple):
    """The patterns of a language that writes a verb and its pronouns as one word.

    clitics: what follows a verb, with each pronoun as a `clitic`. It looks back at the verb's end.
    sure: such words are split without the tokenizer's leave, unless the dictionary has them.
    short: imperatives of one syllable, which are split even then.
    other_forms: from a form of a verb to some that the dictionary cannot take for nouns.
    """

    clitics: str
    sure: str
    short: str
    other_forms: Callable[[str], list[str]]


def _spanish_forms(verb: str) -> list[str]:
    return [{"haz": "hacer", "sal": "salir"}.get(verb, verb), f"{verb}n", f"{verb}emos"]


def _italian_forms(verb: str) -> list[str]:
    if verb in ("da", "di", "fa", "sta", "va"):
        return [f"{verb}re" if verb != "va" else "andare"]
    return [f"{verb}e", f"{verb}re"] if verb[-1] == "r" else [verb, f"{verb}no"]


# In Spanish and Galician, the accent shows that the stress stayed on the verb.
_JOINED = {
    "es": _Joined(
        r"(?<=[aeiáéí]r|ndo|[aeáé]n?|[aei]d|mos?|^d[ií]|h[aá]z|p[oó]n|sal|í(?=os))"
        r"(?P<clitic>se|te|os)?(?P<clitic>me|nos)?(?P<clitic>l[aeo]s?)?",
        r"\w*(?:[aei][rd](?:[mts]e|n?os|l[aeo]s?)|[ae]os|[áéíóú]\w+)|(?:haz|pon|ten|di|da)\w{2,3}",
        r"(?:d[ai]|haz|pon|[tv]en)(?:[mt]e|nos|les?)|vete",
        _spanish_forms,
    ),
    "gl": _Joined(
        r"(?P<clitic>se)?(?P<clitic>[mt]e|che|[nv]os)?(?P<clitic>lles?)?",
        r"\w*(?:(?:[aei]r|[oei]u)(?:[mts]e|che|[nv]os|lles?)|[áéíóú]\w+)",
        "",
        lambda verb: [verb, f"{verb}n"],
    ),
    "it": _Joined(
        r"(?:(?<=^(?:da|di|fa|sta|va))(?P<double>[cmtln])(?=(?P=double))"
        r"|(?<=[aeiou]r|ndo|te|mo|to|\w{2}[ai]))"
        r"(?:(?P<clitic>[mtscv]i|gli|l[aeio]|ne)|(?P<clitic>[mtscv]e|glie)(?P<clitic>l[aeio]|ne))",
        r"\w+(?:(?:r|ndo|te|iamo)(?:[scv]i|gli|l[ei]|ne)|[mt]i|l[ao]|(?:[mtscv]|gli)e(?:l.|ne))",
        r"(?:da|di|fa|sta|va)(?:mmi|cci)",
        _italian_forms,
    ),
}
_MAY_END_IN_CLITIC = regex.compile(
    r"(?<![\w\-])\p{L}{4,30}+(?<=[mtscvl]i|l[aeo]s?|[mtsnh]e|os)(?![\w\-])", regex.IGNORECASE
)
# What a treebank that splits clitics has among its multiword tokens.
_SPLIT_INFINITIVE = regex.compile(r"r-?s[ei]$")

_PORTUGUESE = regex.compile(
    r"(?<![\w\-])(?P<verb>\p{L}++)(?:-(?P<clitic>[mts]e|[nv]os?|lhes?|(?:lh|[lnmt])?[oa]s?)){1,2}"
    r"(?:-(?P<ending>ei|ás?|emos|eis|ão|ia[sm]?|íamos|íeis))?(?![\w\-])",
    regex.IGNORECASE,
)
_FRENCH = regex.compile(
    r"(?<![\w\-])(?P<verb>\p{L}++)(?:(?P<clitic>-(?:t-)?(?:ils?|elles?|on)|-(?:je|tu|[nv]ous|ce"
    r"|les?|la|lui|leur|[mt]oi|y|en))|(?P<clitic>-[mtl]')(?P<clitic>en|y)){1,3}(?![\w\-])",
    regex.IGNORECASE,
)
_WORD_BEFORE = regex.compile(r"(?<=(?P<word>\p{L}+) )")
_BEFORE_NOUN = ("ADP", "AUX", "DET", "NUM", "VERB", MULTIWORD)
_FRENCH_PRONOUNS = ("le", "la", "les", "leur", "en")  # which are also articles or prepositions


def settle_clitics(text: str, tokens: list[Token], known: KnownWords) -> None:
    """The tokenizer decides for the treebank's own words, and if the treebank splits none."""
    if known.language == "fr" and "-" in text and "-il" in known.words:
        _settle_french(text, tokens, known)
    elif known.language in ("pt", *_JOINED) and any(map(_SPLIT_INFINITIVE.search, known.multiword)):
        (_settle_portuguese if known.language == "pt" else _settle_joined)(text, tokens, known)


def _settle_joined(text: str, tokens: list[Token], known: KnownWords) -> None:
    for match in _MAY_END_IN_CLITIC.finditer(text):
        if lower(match[0]) in known.words:
            continue
        token = tokens[number := number_at(tokens, match.start())]
        if token[:2] == match.span():
            opens = not number or not text[tokens[number - 1].end - 1].isalnum()
            tokens[number] = token._replace(words=_words(match[0], token.words, opens, known))


def _words(form: str, found: tuple[str, ...], opens: bool, known: KnownWords) -> tuple[str, ...]:
    """The words of a token, of which the tokenizer has `found` these."""
    rules, dictionary = _JOINED[known.language], dictionary_of(known.language)
    if found and lower(found[0]) in known.function_words and "".join(found) != form:
        return found  # a preposition with an article
    if form.istitle() and not opens:
        return ()
    is_short = regex.fullmatch(rules.short, small := lower(form))
    lemma = None if is_short else dictionary.get(small) or dictionary.get(form)
    for words in _readings(form, rules):
        if not (verbs := _verbs(lower(words[0]), rules.other_forms, known)):
            continue
        # The dictionary has some verbs with their pronoun.
        if lemma is None or regex.search("[aeií]rse$", lemma):
            return words if found or is_short or regex.fullmatch(rules.sure, small) else ()
        if lemma in verbs or lower(words[0]).endswith("r"):
            return found  # `portati` is a participle too, and `farci` a form of `farcire`
    if not found or lemma is not None:
        return ()
    # The dictionary lacks some verbs.
    is_verb = regex.search(r"\w{2}(?:[aei]r|ndo)$", found[0]) and form.islower()
    return found if is_verb or _verbs(lower(found[0]), rules.other_forms, known) else ()


def _readings(form: str, rules: _Joined) -> Iterator[tuple[str, ...]]:
    """The ways to cut the word before its pronouns, those with the most pronouns first."""
    pattern = regex.compile(rules.clitics, regex.IGNORECASE)
    for match in filter(None, (pattern.fullmatch(form, cut) for cut in range(2, len(form) - 1))):
        verb, clitics = form[: match.start()], match.captures("clitic")
        # Spanish writes `vámonos` for `vamos nos`, and `sentaos` for `sentad os`.
        joint = lower(f"{verb[-2:]} {clitics[0]}")
        lost = "s" if joint == "mo nos" else "d" if regex.search("[aeí] os", joint) else ""
        verb += lost.upper() if form.isupper() else lost
        yield from ((its, *clitics) for its in dict.fromkeys([verb.translate(_UNSTRESSED), verb]))


def _verbs(form: str, other_forms: Callable[[str], list[str]], known: KnownWords) -> set[str]:
    """The verbs that this may be a form of. The dictionary has no tags, and one lemma a word."""
    dictionary = dictionary_of(known.language)
    lemmas = {other: dictionary.get(other) or "" for other in other_forms(form) if other}
    if form.endswith("r"):  # an infinitive is its own lemma
        lemmas = {other: lemma for other, lemma in lemmas.items() if other == lemma}
    return {lemma.removesuffix("se") for lemma in lemmas.values() if _INFINITIVE.search(lemma)}


def _settle_portuguese(text: str, tokens: list[Token], known: KnownWords) -> None:
    """A pronoun may stand inside a future or a conditional, as in `dir-lhe-ei` for `direi lhe`."""

    def other_forms(verb: str) -> list[str]:
        # Before `lo` and `nos`, a verb loses its last letter.
        bare = verb.translate(_UNSTRESSED)
        return [verb, f"{verb}m", *(stem + lost for stem in (verb, bare) for lost in "rsz")]

    for match in _PORTUGUESE.finditer(text) if "-" in text else ():
        verb, clitics = match["verb"], match.captures("clitic")
        if ending := match["ending"]:
            stem = verb.translate(_UNSTRESSED)
            verb = stem + ("" if stem[-1] in "rR" else "R" if ending.isupper() else "r") + ending
        if lower(match[0]) not in known.words and _verbs(lower(verb), other_forms, known):
            set_apart(text, tokens, [match.span()])
            number = number_at(tokens, match.start())
            tokens[number] = tokens[number]._replace(words=(verb, *clitics))


def _settle_french(text: str, tokens: list[Token], known: KnownWords) -> None:
    """Each pronoun is a token, with its hyphen. In `un rendez-vous`, it is all a noun."""
    for match in _FRENCH.finditer(text):
        before = _WORD_BEFORE.match(text, match.start())
        word = lower(before["word"]) if before else ""
        may_be_noun = word and lower(match[0]).endswith(("ous", "oi"))
        is_placed_so = known.tag(word) in _BEFORE_NOUN and word not in _FRENCH_PRONOUNS
        if may_be_noun and (is_placed_so or lower(match[0]) in known.words):
            set_apart(text, tokens, [match.span()])
        elif _verbs(lower(match["verb"]), lambda verb: [verb, f"{verb}nt"], known):
            set_apart(text, tokens, itertools.chain([match.span("verb")], match.spans("clitic")))
