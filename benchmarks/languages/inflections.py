"""Short sentences around the verb forms of an inflection table.

A thin treebank of news has hardly a second person, an imperative or a future. Each new sentence
takes the end of one of its main clauses, and puts a verb of the table and its subject before that.
"""

import lzma
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from hierparse.treebank.layout import BLANK, Row
from hierparse.treebank.sentence import DEPREL, FEATS, FORM, HEAD, ID, LEMMA, UPOS, Sentence

_SENTENCES, _LONGEST_PHRASE = 1_200, 5
# The subject pronouns of the three persons, in the singular and then in the plural. Languages whose
# verbs have a lexical aspect are left out, since the tables do not give it.
PRONOUNS = {
    "da": "jeg du han vi I de",
    "de": "ich du er wir ihr sie",
    "es": "yo tú él nosotros vosotros ellos",
    "fi": "minä sinä hän me te he",
    "fr": "je tu il nous vous ils",
    "is": "ég þú hann við þið þeir",
    "it": "io tu lui noi voi loro",
    "lt": "aš tu jis mes jūs jie",
    "lv": "es tu viņš mēs jūs viņi",
    "nb": "jeg du han vi dere de",
    "nl": "ik jij hij wij jullie zij",
    "nn": "eg du han vi de dei",
    "pt": "eu tu ele nós vós eles",
    "ro": "eu tu el noi voi ei",
    "sv": "jag du han vi ni de",
}
_ASKS_BY_INVERSION = ("da", "de", "is", "nb", "nl", "nn", "sv")
_NEEDS_A_SUBJECT = (*_ASKS_BY_INVERSION, "fr")
_FEATURES = {
    **{tag: {} for tag in ("V", "POS", "ACT", "PFV", "IPFV")},
    **{tag: {"Mood": mood} for tag, mood in [("IND", "Ind"), ("COND", "Cnd"), ("IMP", "Imp")]},
    **{tag: {"Tense": tense} for tag, tense in [("PRS", "Pres"), ("PST", "Past"), ("FUT", "Fut")]},
    **{person: {"Person": person} for person in "123"},
    "SG": {"Number": "Sing"},
    "PL": {"Number": "Plur"},
}
_OF_THE_SUBJECT = ("Number", "Person")
_AFTER_THE_VERB = ("obj", "obl", "advmod", "xcomp")

Features = dict[str, str]
Phrase = list[Row]  # with the ids and heads of the sentence that it is from


class Verb(NamedTuple):
    form: str
    lemma: str
    features: Features


class Clause(NamedTuple):
    subject: Phrase
    rest: list[Phrase]
    number: str | None


def inflected_sentences(
    language: str, table: Path, treebank: Sequence[Sentence], others: Sequence[Sentence]
) -> Iterator[Sentence]:
    """They follow the conventions of `treebank`. The `others` show the features that it lacks."""
    random, clauses = Random(0), list(filter(None, map(_main_clause, treebank)))
    words = [word for sentence in (*treebank, *others) for word in sentence.words]
    frames = [_frames(sentences) for sentences in (treebank, others)]
    known = {word[LEMMA] for word in words}
    by_cell: dict[tuple[str, bool], list[Verb]] = defaultdict(list)
    for verb in _verbs(table, frames):
        by_cell[_joined(verb.features), verb.lemma in known].append(verb)
    pronouns, cells = _pronouns(language, words), list(by_cell.values())
    weights = [_weight(cell[0].features) * min(len(cell), 20) for cell in cells]
    inflects = {name for frame in frames[0] for name in frame}
    for cell in random.choices(cells, weights, k=_SENTENCES):
        verb, clause = random.choice(cell), random.choice(clauses)
        person = verb.features.get("Person", random.choice("123"))
        number = verb.features.get("Number", random.choice(["Sing", "Plur"]))
        subject, is_order = [pronouns[person, number]], verb.features.get("Mood") == "Imp"
        if person == "3" and clause.number == number and clause.subject and random.random() < 0.7:
            subject = clause.subject
        elif language not in _NEEDS_A_SUBJECT and random.random() < 0.65:
            subject = []
        elif (language, subject[0][FORM]) == ("fr", "je") and verb.form[0] in "aeéiouh":
            subject = [[subject[0][ID], "j'", *subject[0][LEMMA:]]]
        feats = _joined({name: v for name, v in verb.features.items() if name in inflects})
        mark = random.choice(".!" if is_order else "..?")
        phrases = [
            [] if is_order else subject,
            [_word(verb.form, verb.lemma, "VERB", feats, "root")],
        ]
        if mark == "?" and language in _ASKS_BY_INVERSION:
            phrases.reverse()
        rest = [phrase for phrase in clause.rest if random.random() < 0.8]
        yield _sentence([*phrases, *rest, [_word(mark, mark, "PUNCT", BLANK, "punct")]])


def _weight(features: Features) -> int:
    """What the treebanks lack most is drawn most often."""
    is_everyday = features.get("Tense") == "Pres" or features.get("Mood") == "Imp"
    is_second_person = features.get("Person") == "2"
    if "Number" not in features:  # its verbs have so few forms that none is rare
        return 1
    return (2 if is_second_person else 1) * (3 if is_everyday else 1)


def _frames(sentences: Sequence[Sentence]) -> list[Features]:
    """The features of finite verbs, the most frequent first."""
    seen = Counter(word[FEATS] for s in sentences for word in s.words if word[UPOS] == "VERB")
    return [_split(feats) for feats, _ in seen.most_common() if "VerbForm=Fin" in feats]


def _verbs(table: Path, frames: list[list[Features]]) -> Iterator[Verb]:
    """Each form gets the further features that the treebanks give to its mood and tense."""
    has_imperfect = any(frame.get("Tense") == "Imp" for frame in frames[0])
    for line in lzma.decompress(table.read_bytes()).decode().splitlines():
        lemma, form, cell = line.split("\t")
        tags = cell.split(";")
        if not (form + lemma).isalpha() or not {"V"} <= {*tags} <= {*_FEATURES}:
            continue
        given = {"Mood": "Ind"} | {k: v for tag in tags for k, v in _FEATURES[tag].items()}
        if "IPFV" in tags and has_imperfect:
            given["Tense"] = "Imp"
        if given["Mood"] != "Ind":
            given.pop("Tense", None)
        if given["Mood"] == "Imp" and given.setdefault("Person", "2") != "2":
            continue
        wanted = {name: given[name] for name in ("Mood", "Tense") if name in given}
        fitting = (f for f in (*frames[0], *frames[1]) if _fits(f, wanted))
        if wanted != {"Mood": "Ind"} and (frame := next(fitting, None)):
            shared = {name: v for name, v in frame.items() if name not in _OF_THE_SUBJECT}
            yield Verb(form, lemma, shared | given)


def _fits(frame: Features, wanted: Features) -> bool:
    """A treebank without Mood has indicatives all the same."""
    return all(({"Mood": "Ind"} | frame).get(name) == value for name, value in wanted.items())


def _pronouns(language: str, words: Sequence[Row]) -> dict[tuple[str, str], Row]:
    """A pronoun that no treebank has is annotated like the one of the first person."""
    subjects = [word for word in words if word[UPOS] == "PRON" and word[DEPREL] == "nsubj"]
    persons = [(person, number) for number in ("Sing", "Plur") for person in "123"]
    found: dict[tuple[str, str], Row] = {}
    for (person, number), form in zip(persons, PRONOUNS[language].split(), strict=True):
        own = {"Person": person, "Number": number}
        seen = Counter(
            (word[LEMMA], word[FEATS])
            for word in subjects
            if word[FORM].lower() == form.lower() and _agrees(_split(word[FEATS]), own)
        )
        first = _split(found["1", "Sing"][FEATS]) if found else own | {"PronType": "Prs"}
        shares_lemma = (
            person != "1"
            and number == "Plur"
            and found["1", "Plur"][LEMMA] == found["1", "Sing"][LEMMA]
        )
        made = (
            found[person, "Sing"][LEMMA] if shares_lemma else form,
            _joined(first | {name: own[name] for name in own if name in first}),
        )
        lemma, feats = next(iter(seen), made)
        found[person, number] = _word(form, lemma, "PRON", feats, "nsubj")
    return found


def _agrees(features: Features, subject: Features) -> bool:
    return all(features.get(name, value) == value for name, value in subject.items())


def _main_clause(sentence: Sentence) -> Clause | None:
    words = sentence.words
    verb = next(word for word in words if word[HEAD] == "0")
    if verb[UPOS] != "VERB" or "VerbForm=Fin" not in verb[FEATS]:
        return None
    subject, rest, number = [], [], None
    for top in (word for word in words if word[HEAD] == verb[ID]):
        phrase = _phrase(words, top)
        if len(phrase) > _LONGEST_PHRASE or not all(w[FORM].isalpha() for w in phrase):
            continue
        if top[DEPREL] == "nsubj" and top[UPOS] in ("NOUN", "PROPN"):
            subject, number = phrase, _split(top[FEATS]).get("Number")
        elif top[DEPREL].partition(":")[0] in _AFTER_THE_VERB and int(top[ID]) > int(verb[ID]):
            rest.append(phrase)
    return Clause(subject, rest[:2], number) if rest else None


def _phrase(words: Sequence[Row], top: Row) -> Phrase:
    below = [_phrase(words, word) for word in words if word[HEAD] == top[ID]]
    return sorted([top, *(word for phrase in below for word in phrase)], key=lambda w: int(w[ID]))


def _sentence(phrases: Sequence[Phrase]) -> Sentence:
    """The top of each phrase depends on the verb."""
    words = [(k, word) for k, phrase in enumerate(phrases) for word in phrase]
    numbers = {(k, word[ID]): str(number) for number, (k, word) in enumerate(words, start=1)}
    verb = next(numbers[k, word[ID]] for k, word in words if word[DEPREL] == "root")
    heads = ["0" if w[DEPREL] == "root" else numbers.get((k, w[HEAD]), verb) for k, w in words]
    forms = [w[FORM].lower() if w[ID] == "1" and w[LEMMA].islower() else w[FORM] for _, w in words]
    forms[0] = forms[0][0].upper() + forms[0][1:]
    places = {"lemma": LEMMA, "upos": UPOS, "feats": FEATS, "deprel": DEPREL}
    columns = {name: [word[place] for _, word in words] for name, place in places.items()}
    return Sentence.from_words(forms, columns | {"head": heads})


def _word(form: str, lemma: str, upos: str, feats: str, relation: str) -> Row:
    return ["new", form, lemma, upos, BLANK, feats, "0", relation, BLANK, BLANK]


def _split(feats: str) -> Features:
    return dict(value.split("=") for value in feats.split("|") if "=" in value)


def _joined(features: Features) -> str:
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower)) or BLANK
