"""Whole models on text as people write it."""

import functools
import json
import random
import re
import tarfile
import zipfile

import pytest

from hierparse import Parser
from hierparse.languages.catalogue import MODELS
from hierparse.text.typography import plain
from tests.support import ROOT, STORED, TINY, conllu, only_training, sentence, train

CASES = list(map(json.loads, (ROOT / "fixtures/everyday/cases.jsonl").read_text().splitlines()))
FRENCH = ROOT / "fixtures/everyday/french.conllu"
COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel")

english = functools.cache(Parser.load)


@pytest.fixture(scope="module")
def french(train_once):
    """It has no tokenizer, so the rules split its text."""
    overrides = {
        "trainer.num_epochs": 1,
        **only_training(),
        "trainer.learning_rate_scheduler.warmup_steps": 5,
        "data_loader.batch_sampler": {"type": "hierparse_cost", "max_words": 80, "min_batches": 60},
    }
    paths = {"TRAIN_PATH": FRENCH, "DEV_PATH": FRENCH}
    return Parser.load(train_once("french", "compact.jsonnet", overrides, **paths))


@pytest.mark.parametrize("case", CASES, ids=[f"{c['language']} {c['kind']}" for c in CASES])
def test_a_text_that_parsers_get_wrong(case, request):
    parser = english() if case["language"] == "en" else request.getfixturevalue("french")
    sentences = parser.parse_text(case["text"], case["language"])
    words = [word for s in sentences for word in s if isinstance(word["id"], int)]
    forms = [word["form"] for word in words]
    by_form = {plain(word["form"]): word for word in words}
    found = {
        "sentences": len(sentences),
        "texts": [s.metadata["text"] for s in sentences],
        "words": " ".join(forms),
        "has": [form for form in case.get("has", ()) if form in forms],
        "no_words": [form for form in case.get("no_words", ()) if form not in forms],
    }
    for key, column in {"lemmas": "lemma", "upos": "upos", "xpos": "xpos"}.items():
        found[key] = {form: by_form[plain(form)][column] for form in case.get(key, ())}
    for form, lemmas in case.get("lemma_in", {}).items():
        assert by_form[form]["lemma"] in lemmas
    assert case.keys() - found.keys() <= {"kind", "language", "text", "lemma_in"}
    assert {**case, **{key: found[key] for key in case.keys() & found.keys()}} == case


TEXT = """"We'll find the fifth office," she said -- and didn't. It's a well-known fact (isn't it?)
that 12 of Ann's flowers died... "Why?" he asked. The dogs' bowls weren't filled."""
TYPOGRAPHY = {
    "'": "’ʼ´`",
    '"': "“”„«»",
    "--": "—―",
    "-": "‐‑–",
    "...": "…",
    "fi": "ﬁ",
    "fl": "ﬂ",
    "1": "１",
    "(": "（",
    "o": ["o\u00ad", "o\u200b", "o\u2060", "ｏ"],
}


def typeset(text, generator):
    pattern = "|".join(map(re.escape, TYPOGRAPHY))
    return re.sub(pattern, lambda m: generator.choice([m[0], *TYPOGRAPHY[m[0]]]), text)


@pytest.mark.parametrize(
    "model", [MODELS["english"].export, STORED / "lemmas.tar.gz"], ids=["new", "stored"]
)
def test_typography_changes_no_annotation_and_stays_in_the_text(model):
    texts = [TEXT, *(typeset(TEXT, random.Random(seed)) for seed in range(20))]
    results = list(Parser.load(model).parse_texts(texts))
    annotation = [[[[t[c] for c in ("id", *COLUMNS)] for t in s] for s in r] for r in results]
    for text, sentences, found in zip(texts, results, annotation, strict=True):
        assert found == annotation[0]
        assert "".join("".join(s.metadata["text"] for s in sentences).split()) == "".join(
            text.split()
        )


def test_a_lemma_follows_the_tag_that_is_kept():
    given = [sentence("She leaves", upos=f"_ {upos}") for upos in ("VERB", "NOUN")]
    results = english().annotate(given, keep_annotation=True)
    assert [result.column("lemma")[1] for result in results] == ["leave", "leaf"]


def test_a_word_that_is_broken_across_lines_is_read_whole():
    (words,) = english().parse_text("The com-\nmittees met.")
    assert (words[1]["lemma"], words[1]["xpos"]) == ("committee", "NNS")


def stored_text(model):
    """All but the weights."""
    if model.suffix == ".hierparse":
        text = zipfile.ZipFile(model).read("model.json").decode()
    else:
        with tarfile.open(model) as archive:
            members = (m for m in archive if m.name.endswith((".txt", ".json")))
            text = "\n".join(archive.extractfile(member).read().decode() for member in members)
    return re.sub("@@[A-Z]+@@", "", text.replace("\\u0040", "@"))


def test_no_model_holds_an_address_or_a_handle(tmp_path):
    rows = [
        "1 ann@example.org ann@example.org X _ _ 0 root",
        "2 @ann @ann X _ _ 1 dep",
        "3 Ann ann@example.org X _ _ 1 dep",
    ]
    (data := tmp_path / "train.conllu").write_text(FRENCH.read_text() + conllu(*rows) * 3)
    trained = train(TINY, tmp_path / "run", {"trainer.num_epochs": 1}, TRAIN_PATH=data)
    for model in (trained, MODELS["english"].export, MODELS["english"].archive):
        assert not re.findall(r"(?<!\\)\w@\w|@\w\w", stored_text(model))
