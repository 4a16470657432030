"""Lays out the treebanks of the bundled multilingual model, with a folder for each.

A folder such as `fr` holds the treebank whose conventions the language's output follows. One such
as `fr_rhapsodie` holds a further treebank, which only teaches the layers that all share.
"""

import csv
import functools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from benchmarks.languages import TREEBANKS
from benchmarks.languages.inflections import PRONOUNS, inflected_sentences
from hierparse.annotation.agreement import only_permitted
from hierparse.languages.names import code_of_treebank
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence

PARTS = ("train", "dev", "test")

# These have the conventions of their language's first treebank, and are joined with it.
_SAME_CONVENTIONS = ("fi_ood", "he_iahltknesset", "ja_gsd", "lv_lvtb", "pt_bosque")
# It has the sentences of the first Chinese treebank once more, in traditional characters.
_LEFT_OUT = ("zh_gsd",)
# These training files join two treebanks. The pattern fits the sentence ids of the first.
_JOINED = {"cs": (r"[ans]\d+w-s", "cs_cltt"), "ru": (r"dev-s", "ru_taiga")}

_MARKUP = {
    "fi": r"(?<=.)#(?=.)",  # the parts of a compound
    "nl": r"(?<=.)_(?=.)",
    "ka": r"^_(?=.)",  # a clitic
    "nb": r"^\$(?=.)",  # punctuation
    "nn": r"^\$(?=.)",
    "hyw": r"(?<=.)\|.+",  # another spelling
}
_RENAMED = {"Case=NomAcc": "Case=Nom", "Voice=Auto": "Person=0"}  # Irish, in an old release
_RELATIONS = {"pl": {"obl:cmpr": "obl"}}
# The validator's name for a language, or else that of a close relative which it knows.
_IN_THE_VALIDATOR = {"bs": "hr", "ku": "kmr", "ms": "id", "nb": "no", "nn": "no", "su": "id"}
# Names of symbols, such as `&cwildcard;`, `[PUNCT]` and `^excl`.
_PLACEHOLDER = re.compile(r"&c?\w+;|\[[A-Z]+\]|\^[a-z]+")


def without_markup(sentence: Sentence, language: str) -> Sentence:
    """A sentence whose lemmas are written as a dictionary writes them."""

    def cleaned(form: str, lemma: str) -> str:
        if lemma != form and _PLACEHOLDER.fullmatch(lemma):
            return form
        if lemma in (BLANK, form) or language not in _MARKUP:
            return lemma
        return re.sub(_MARKUP[language], "", lemma)

    lemmas = list(map(cleaned, sentence.column("form"), sentence.column("lemma")))
    return sentence.with_columns({"lemma": lemmas})


@functools.cache
def permitted_features(language: str) -> dict[str, str]:
    """By UPOS, the values that UD's validator takes in this language, joined by `|`."""
    code, permitted = _IN_THE_VALIDATOR.get(language, language), defaultdict(list)
    for name, feature in _validators_features().get(code, {}).items():
        for upos, values in feature["byupos"].items() if feature["permitted"] else ():
            permitted[upos] += [f"{name}={value}" for value in values if values[value]]
    return {upos: "|".join(values) for upos, values in permitted.items()}


@functools.cache
def _validators_features() -> dict[str, Any]:
    listed = resources.files("udtools").joinpath("data/feats.json")
    return dict(json.loads(listed.read_bytes())["features"])


def with_current_labels(sentence: Sentence, language: str) -> Sentence:
    """A sentence with only the labels that UD's validator takes today."""
    columns = sentence.column("upos"), sentence.column("feats")
    feats = [_current_features(language, *tags) for tags in zip(*columns, strict=True)]
    relations = [_RELATIONS.get(language, {}).get(r, r) for r in sentence.column("deprel")]
    return sentence.with_columns({"feats": feats, "deprel": relations})


@functools.cache
def _current_features(language: str, upos: str, feats: str) -> str:
    if language == "ga":
        values = [_RENAMED.get(value, value) for value in feats.split("|")]
        # Three quarters of the training sentences leave the common case out.
        lacks_case = "Gender" in feats and not re.search("Case|VerbForm", feats)
        values += ["Case=Nom"] * (lacks_case and upos in ("NOUN", "PROPN", "ADJ"))
        feats = "|".join(sorted(values, key=str.lower))
    return only_permitted(feats, permitted_features(language).get(upos, ""))


def sources(data: Path) -> Iterator[tuple[str, Path]]:
    """Each folder of the data that is used, with the name of the folder that it goes into."""
    yield "en", data / "treebanks/en_ewt_2.16"
    yield from ((path.name, path) for path in sorted(data.glob("languages/*/")) if path.is_dir())
    with (data / "more_treebanks/INDEX.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            name = row["folder"]
            is_first = name in _SAME_CONVENTIONS or int(row["dev words"])
            if name not in _LEFT_OUT:
                yield code_of_treebank(name) if is_first else name, data / "more_treebanks" / name


def gather_treebanks(data: Path) -> None:
    gathered: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
    for name, folder in sources(data):
        for part in PARTS:
            for path in folder.glob(f"{part}.conllu*"):
                for sentence in read_treebank(path):
                    code = code_of_treebank(name)
                    cleaned = with_current_labels(without_markup(sentence, code), code)
                    gathered[_home(sentence, name) if part == "train" else name, part] += [cleaned]
    for code in PRONOUNS:
        others = [
            s for (name, _), its in gathered.items() if name.startswith(f"{code}_") for s in its
        ]
        table = data / f"inflections/{code}.tsv.xz"
        made = inflected_sentences(code, table, gathered[code, "train"], others)
        gathered[code, "train_inflected"] = list(made)
    for (name, part), sentences in gathered.items():
        write_treebank(sentences, TREEBANKS / name / f"{part}.conllu")


def _home(sentence: Sentence, name: str) -> str:
    if name not in _JOINED:
        return name
    pattern, other = _JOINED[name]
    return name if re.search(f"# sent_id = {pattern}", "\n".join(sentence.comments)) else other
