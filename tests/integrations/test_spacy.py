"""The real spaCy, with `Parser` as the oracle. Nothing here imports the component."""

import shutil
from dataclasses import replace

import pytest
import spacy
from spacy import displacy

from hierparse import Parser
from hierparse.errors import HierparseError, InputError
from hierparse.languages.catalogue import MODELS
from tests.support import ROOT, conllu, read

TEXTS = ["  The dog doesn't sleep.\n\nCats  hunt at\tnight. ", "", " \n", "Cafe\u0301 e-mail 語"]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("hierparse", config=config)
    return nlp


def columns_of(doc):
    """Each sentence's words as CoNLL-U has them."""
    for sentence in doc.sents if doc.text.strip() else ():
        words = [token for token in sentence if not token.is_space]
        yield [
            (t.lemma_ or "_", t.pos_, t.tag_, t.morph.to_dict() or None)
            + ((0, "root") if t.dep_ == "ROOT" else (words.index(t.head) + 1, t.dep_))
            for t in words
        ]


def expected_columns(sentences):
    names = ("lemma", "upos", "xpos", "feats", "head", "deprel")
    words = ([word for word in s if isinstance(word["id"], int)] for s in sentences)
    return [[tuple(word[name] for name in names) for word in s] for s in words]


@pytest.mark.parametrize("model", [None, "joint_export"])
def test_the_models_tokens_get_what_parse_text_gives(model, request):
    paths = [str(request.getfixturevalue(model))] if model else []
    docs = pipeline(model=paths or None, tokens="model").pipe(TEXTS)
    for text, doc in zip(TEXTS, docs, strict=True):
        assert doc.text == text
        assert list(columns_of(doc)) == expected_columns(Parser.load(*paths).parse_text(text))


def test_spacys_tokens_and_sentence_starts_are_kept():
    nlp = pipeline()
    for text, doc in zip(TEXTS, nlp.pipe(TEXTS), strict=True):
        assert [token.text for token in doc] == [token.text for token in nlp.make_doc(text)]
    doc = nlp(TEXTS[0])
    words = [["The", "dog", "does", "n't", "sleep", "."], ["Cats", "hunt", "at", "night", "."]]
    assert list(columns_of(doc)) == expected_columns(Parser.load().parse(words))
    assert "nsubj" in displacy.render(doc, jupyter=False)

    given = nlp.make_doc("dogs bark cats sleep")
    given[2].is_sent_start = True
    assert [sentence.text for sentence in nlp(given).sents] == ["dogs bark", "cats sleep"]


def test_a_multiword_token_that_its_words_do_not_spell_stays_one_token():
    from hierparse.inference.spacy.docs import annotate_doc, retokenized

    rows = [
        "1 Vois _ VERB _ _ 0 root",
        "2-3 duquel",
        "2 de _ ADP _ _ 3 case",
        "3 lequel _ PRON _ _ 1 obl",
        "4 seul _ ADJ _ _ 2 amod",
    ]
    split = replace(*read(conllu(*rows)), offsets=[(0, 4), (5, 11), (5, 11), (12, 16)])
    doc = annotate_doc(*retokenized(spacy.blank("xx")("Vois duquel seul"), [split]))
    assert [(t.text, t.pos_, t.head.i, t.dep_) for t in doc] == [
        ("Vois", "VERB", 0, "ROOT"),
        ("duquel", "PRON", 0, "obl"),
        ("seul", "ADJ", 1, "amod"),
    ]


@pytest.mark.parametrize("tokens", ["spacy", "model"])
def test_a_saved_pipeline_needs_no_other_file_and_runs_in_two_processes(tokens, tmp_path):
    model = shutil.copy(ROOT / "fixtures/stored/float_export.hierparse", tmp_path / "model")
    nlp = pipeline(model=str(model), tokens=tokens)
    expected = [doc.to_json() for doc in nlp.pipe(TEXTS)]
    nlp.to_disk(tmp_path / "saved")
    model.unlink()
    loaded = spacy.load(tmp_path / "saved")
    pairs = loaded.pipe(
        zip(TEXTS, range(4), strict=True), as_tuples=True, n_process=2, batch_size=1
    )
    assert [(doc.to_json(), k) for doc, k in pairs] == list(zip(expected, range(4), strict=True))


def test_one_preset_sentence_start_leaves_the_others_to_the_model():
    nlp = pipeline()
    doc = nlp.make_doc("Dogs bark cats sleep. Owls hunt at night. We met there. It rained.")
    doc[2].is_sent_start, doc[14].is_sent_start = True, False
    expected = ["Dogs bark", "cats sleep.", "Owls hunt at night.", "We met there. It rained."]
    assert [sentence.text for sentence in nlp(doc).sents] == expected


@pytest.mark.parametrize("tokens", ["spacy", "model"])
def test_noun_chunks_follow_the_relations_of_ud(tokens):
    text = "The old baker gave my sister's dog two bones in New York and a very small cake. "
    text += "It was a gift."
    expected = "The old baker|my sister's dog|two bones|New York|a very small cake|It|a gift"
    nlp = pipeline(tokens=tokens)
    for doc in (nlp(text), *nlp.pipe([text], n_process=2)):
        assert "|".join(chunk.text for chunk in doc.noun_chunks) == expected
        assert [chunk.text for chunk in list(doc.sents)[1].noun_chunks] == ["It", "a gift"]


def test_a_loaded_pipeline_holds_its_model_and_so_do_its_bytes(tmp_path, monkeypatch):
    model = shutil.copy(ROOT / "fixtures/stored/float_export.hierparse", tmp_path / "model")
    for name, nlp in {"named": pipeline(model=str(model)), "bundled": pipeline()}.items():
        expected = nlp(TEXTS[0]).to_json()
        nlp.to_disk(tmp_path / name)
        loaded, content = spacy.load(tmp_path / name), nlp.to_bytes()
        shutil.rmtree(tmp_path / name)
        model.unlink(missing_ok=True)
        with monkeypatch.context() as patch:
            patch.setitem(MODELS, "english", MODELS["english"]._replace(export=tmp_path / "gone"))
            rebuilt = type(nlp).from_config(nlp.config).from_bytes(content)
            loaded.to_disk(tmp_path / name)
            for copy in (loaded, rebuilt, spacy.load(tmp_path / name)):
                assert copy(TEXTS[0]).to_json() == expected


def test_a_model_that_an_earlier_pipeline_left_in_the_folder_is_not_run(tmp_path):
    nlp = pipeline(model=str(ROOT / "fixtures/stored/float_export.hierparse"))
    pipeline().to_disk(tmp_path)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXTS[0]).to_json() == nlp(TEXTS[0]).to_json()


def test_an_error_handler_gets_the_bad_document_and_no_other_is_lost():
    nlp, texts, bad = pipeline(), ["Dogs bark.", "a" * 30_000, "Cats sleep."], []
    with pytest.raises(InputError, match="over the limit"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, _, docs, error: bad.extend(doc.text for doc in docs))
    assert [doc.text for doc in nlp.pipe(texts) if doc.has_annotation("DEP")] == texts[::2]
    assert bad == [texts[1]]


def test_an_unknown_choice_of_tokens_is_refused():
    with pytest.raises(HierparseError, match="'spacy' or 'model'"):
        pipeline(tokens="mine")


@pytest.mark.parametrize("text", ["", " ", "\n\n "])
def test_white_space_has_no_noun_chunks(text):
    nlp = spacy.blank("en")
    nlp.add_pipe("hierparse")
    assert list(nlp(text).noun_chunks) == []
