"""The bundled model, also on files that other parsers' users have reported."""

import gzip
import random
import re

import pytest

from hierparse import Parser
from hierparse.commands import main
from hierparse.evaluation.scores import evaluate
from hierparse.languages.catalogue import FOLDER, MODELS, bundled_languages, model_for
from hierparse.text.addresses import is_address
from hierparse.treebank.conll import read_treebank
from tests.oracles import is_tree
from tests.support import assert_valid, conllu, read, record_of

REPORTED = {
    "only ID and FORM": conllu("1 Dogs", "2 bark"),
    "an empty node in a range": conllu("1 a", "2-3 du", "2 de", "2.1 gap", "3 le", "3.1 gap"),
    "bare comments": conllu("# newdoc", "# a = b = c", "#", "1 Hi"),
    "no root": conllu("1 a _ _ _ _ 2 dep", "2 b _ _ _ _ 1 dep"),
    "a head out of range": conllu("1 a _ _ _ _ 9 dep", "2 b _ _ _ _ x dep"),
}


@pytest.mark.parametrize("name", REPORTED)
def test_all_stays_in_its_place(name, tmp_path):
    (tmp_path / "in").write_text(REPORTED[name] + "\n")
    assert main(["parse", str(tmp_path / "in"), "-o", str(tmp_path / "out")]) == 0
    (before,), (after,) = read(REPORTED[name]), read_treebank(tmp_path / "out")
    assert is_tree(list(map(int, after.column("head"))))
    predicted = ("lemma", "upos", "xpos", "feats", "head", "deprel")
    assert after.with_columns({name: before.column(name) for name in predicted}) == before


def test_random_text_gives_valid_trees_and_keeps_every_character(tmp_path):
    generator = random.Random(0)
    pieces = [
        *"aI.!?'\"-(#_=|\\é語😀 \n\t\u00a0\u2028",
        "n't",
        "'s",
        "e-mail",
        " dog ",
        "\n\n",
        "can",
        "not",
    ]
    text = "".join(generator.choices(pieces, k=5000))
    (tmp_path / "in.txt").write_text(text, encoding="utf-8")
    assert (
        main(
            [
                "parse",
                str(tmp_path / "in.txt"),
                "--input-format",
                "text",
                "-o",
                str(tmp_path / "out"),
            ]
        )
        == 0
    )
    assert_valid(tmp_path / "out")
    forms = [form for s in read_treebank(tmp_path / "out") for form in s.column("form")]
    assert "".join(forms) == "".join(text.split())


@pytest.mark.parametrize("text", ["Dogs sleep.", "Cars stopped.", "Horses chase cats."])
def test_a_plural_is_not_split_as_a_possessive(text):
    (sentence,) = Parser.load().parse_text(text)
    assert [word["form"] for word in sentence] == [*text[:-1].split(), "."]


@pytest.mark.parametrize(
    "text",
    ["It weighs approx. 30 kilos.", "It takes approx. two hours.", "It is 20 euros incl. tax."],
)
def test_a_sentence_goes_on_after_an_unlisted_abbreviation(text):
    first, second = Parser.load().parse_text(f"{text} 30 people asked.")
    assert (first.metadata["text"], second.metadata["text"]) == (text, "30 people asked.")


def test_the_dictionarys_misspelt_lemmas_do_not_come_out():
    text = "The midwives had measles, so they deposited two loaves and modelled the lenses."
    (sentence,) = Parser.load().parse_text(text)
    lemmas = [word["lemma"] for word in sentence if word["upos"] in ("NOUN", "VERB")]
    assert lemmas == ["midwife", "have", "measles", "deposit", "loaf", "model", "lens"]


def test_it_does_the_whole_job_on_a_plain_sentence():
    first, second = Parser.load().parse_text("The dogs sleep. They didn't bite.")
    annotation = [(word["lemma"], word["upos"], word["head"]) for word in first]
    assert annotation == [
        ("the", "DET", 2),
        ("dog", "NOUN", 3),
        ("sleep", "VERB", 0),
        (".", "PUNCT", 3),
    ]
    assert [token["form"] for token in second] == ["They", "didn't", "did", "n't", "bite", "."]


def test_another_language_may_choose_the_rules():
    (sentence,) = Parser.load("english").parse_text("L'eau d'ici.", "fr", tokenizer="rules")
    assert [token["form"] for token in sentence] == ["L'", "eau", "d'", "ici", "."]


def test_it_is_small_and_its_archive_names_no_folder():
    assert MODELS["english"].export.stat().st_size + MODELS["english"].archive.stat().st_size < 10e6
    assert not re.search(
        rb'_(path|file)": "[^"]*/', gzip.decompress(MODELS["english"].archive.read_bytes())
    )


def test_it_is_accurate_on_real_data(data):
    gold = list(read_treebank(data / "treebanks/en_ewt_2.16/dev.conllu"))
    assert evaluate(gold, list(Parser.load().annotate(gold)))["LAS"] > 88


SMALL = {
    "de": ("Die Kinder spielten im Garten.", "spielten", "spielen", "Kinder"),
    "fr": ("Les enfants jouaient au jardin.", "jouaient", "jouer", "enfants"),
    "es": ("Los niños jugaban al fútbol.", "jugaban", "jugar", "niños"),
    "it": ("I bambini giocavano nel giardino.", "giocavano", "giocare", "bambini"),
    "pt": ("As crianças brincavam no jardim.", "brincavam", "brincar", "crianças"),
    "nl": ("De kinderen speelden in de tuin.", "speelden", "spelen", "kinderen"),
    "pl": ("Dzieci biegały po ogrodzie.", "biegały", "biegać", "Dzieci"),
    "ru": ("Дети играли в саду.", "играли", "играть", "Дети"),
}


@pytest.mark.parametrize(
    "model", [m for m in MODELS.values() if m.language not in (None, "en")], ids=lambda m: m.name
)
def test_a_small_model_parses_its_language_without_a_network(model):
    text, verb, lemma, subject = SMALL[model.language]
    (sentence,) = Parser.load(model.name).parse_text(text)
    (root,), (its_subject,) = sentence.filter(head=0), sentence.filter(deprel="nsubj")
    assert (root["form"], root["lemma"], its_subject["form"]) == (verb, lemma, subject)
    contractions = [token["form"] for token in sentence if isinstance(token["id"], tuple)]
    assert contractions == re.findall(r"\b(?:im|au|al|nel|no)\b", text)
    assert not any(map(is_address, record_of(model.export).inputs[-1]["entries"][2:]))


def test_each_model_is_listed_for_its_language_and_the_wheel_has_room():
    listed = {row["code"]: list(row["models"]) for row in bundled_languages()}
    for model in MODELS.values():
        assert all(model.name in listed[code] for code in listed if model.language in (code, None))
    assert all(model_for(code).name == names[0] for code, names in listed.items())
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 98e6
