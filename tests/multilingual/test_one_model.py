"""A tiny model of English, French and a second English treebank with labels of its own."""

import json
import pickle
import shutil
from dataclasses import replace

import pytest
from allennlp.common.checks import ConfigurationError

from hierparse import Parser
from hierparse.commands import main
from hierparse.data import MultilingualReader
from hierparse.errors import HierparseError, InputError
from hierparse.evaluation.scores import evaluate
from hierparse.inference.archives import export_archive
from hierparse.inference.model_file import open_model
from hierparse.treebank.conll import read_treebank
from tests.support import (
    FRENCH,
    ROOT,
    TRAIN,
    allennlp,
    assert_valid,
    metrics_of,
    only_training,
    record_of,
    train,
)

ENGLISH_TEXT = "The children were playing in the garden when it started to rain."
FRENCH_TEXT = "Les enfants jouaient dans le jardin quand il a commencé à pleuvoir."
HUNGARIAN_TEXT = "A gyerekek a kertben játszottak, amikor eleredt az eső."


def parsed(model, gold, language):
    parser = Parser.load(model, language=language)
    return list(parser.annotate(parser.read([gold])))


def labels(sentences, column):
    return {value for sentence in sentences for value in sentence.column(column)}


@pytest.mark.parametrize("kind", ["archive", "export"])
def test_each_treebank_keeps_its_own_labels(kind, treebanks, request):
    model = request.getfixturevalue(kind)
    old = next(treebanks.glob("*/en_old*"))
    for language, file in {"en": TRAIN, "French": FRENCH, "en_old": old}.items():
        gold, found = list(read_treebank(file)), parsed(model, file, language)
        scores = evaluate(gold, found)
        assert min(scores["LAS"], scores["UPOS"], scores["UFeats"], scores["Lemmas"]) > 85
        assert labels(found, "deprel") <= labels(gold, "deprel")
    assert "dobj" in labels(parsed(model, TRAIN, "en_old"), "deprel")
    assert "dobj" not in labels(parsed(model, old, "en"), "deprel")


def test_a_float_export_gives_the_scores_of_torch_up_to_the_encoders_8_bits(archive, tmp_path):
    export_archive(archive, tmp_path / "floats")
    french = [replace(s, language="fr") for s in read_treebank(FRENCH)]
    with open_model(archive) as in_torch, open_model(tmp_path / "floats") as in_onnx:
        scorers = in_torch.stage(-1).scorer, in_onnx.stage(-1).scorer
    for sentence in french:
        ((_, expected),), ((_, found),) = (scorer.score([sentence]) for scorer in scorers)
        for column, scores in expected.tags.items():
            assert found.tags[column] == pytest.approx(scores, abs=0.1)
        assert found.tree.arcs == pytest.approx(expected.tree.arcs, abs=0.2)


def test_each_language_has_its_tokenizer_calibration_and_scores(archive):
    record = record_of(archive)
    assert sorted(record.languages) == ["en", "en_old", "fr"]
    english, french = record.of_language("en"), record.of_language("fr")
    assert "the" in english.words and "the" not in french.words and "pas" in french.words
    assert len({json.dumps(r.calibration) for r in (english, french, record)}) == 3
    assert [codec.get("language") for codec in french.codecs if codec["column"] == "lemma"] == [
        "fr"
    ]
    gold = list(read_treebank(FRENCH))
    about = record.about["languages"]["fr"]
    assert about["words"] == sum(map(len, gold))
    expected = evaluate(gold, parsed(archive, FRENCH, "fr"))["LAS"]
    assert about["scores"]["LAS"] == pytest.approx(expected, abs=0.01)
    assert not (archive.parent / "encoded").exists()


def test_a_language_without_a_treebank_gets_common_labels_and_one_line(export, caplog):
    parser = Parser.load(export, language="Hungarian")
    words = [word for _ in range(2) for s in parser.parse_text(HUNGARIAN_TEXT) for word in s]
    assert [m for m in caplog.messages if "transfer" in m] == [caplog.messages[-1]]
    assert "Hungarian" in caplog.messages[-1]
    assert not any(":" in word["deprel"] for word in words)
    (sentence,) = parser.parse([["kertben", "ugat"]])
    assert [word["lemma"] for word in sentence] == ["kert", "ugat"]


def test_a_language_gets_only_the_features_that_are_listed_for_it(export, tmp_path):
    with open_model(export) as model:
        listed = {"hu": {"NOUN": "Number=Sing"}}
        agreement = model.record.agreement | {"features": listed}
        model.save_with(replace(model.record, agreement=agreement), tmp_path / "strict")
    free, strict = (parsed(path, FRENCH, "hu") for path in (export, tmp_path / "strict"))
    assert any("Tense" in feats for feats in labels(free, "feats"))
    assert labels(strict, "feats") == {"_", "Number=Sing"}
    tags = [pair for s in strict for pair in zip(s.column("upos"), s.column("feats"), strict=True)]
    assert {upos for upos, feats in tags if feats != "_"} == {"NOUN"}
    assert labels(parsed(tmp_path / "strict", FRENCH, "oc"), "feats") > labels(strict, "feats")


def test_without_a_language_each_document_gets_its_own_in_a_comment(export, tmp_path):
    parser = Parser.load(export)
    texts = [FRENCH_TEXT, ENGLISH_TEXT, FRENCH_TEXT]
    together = list(parser.parse_texts(texts))
    assert [sentences[0].metadata["language"] for sentences in together][::2] == ["fr", "fr"]
    assert together[1][0].metadata["language"].startswith("en")
    for sentences, text in zip(together, texts, strict=True):
        named = parser.parse_text(text, sentences[0].metadata["language"])
        assert list(map(list, sentences)) == list(map(list, named))

    joined = "".join(f"# newdoc\n{path.read_text()}" for path in (TRAIN, FRENCH))
    (tmp_path / "two.conllu").write_text(joined)
    found = [sentence.language[:2] for sentence in parser.read([tmp_path / "two.conllu"])]
    assert found == [
        code for code, path in [("en", TRAIN), ("fr", FRENCH)] for _ in read_treebank(path)
    ]


def test_output_dir_dask_and_a_pickled_parser_give_the_same(export, tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in {"a": FRENCH_TEXT, "b": ENGLISH_TEXT}.items():
        (tmp_path / f"in/{name}.txt").write_text(text)
    command = ["parse", "-m", str(export), "--language", "auto", str(tmp_path / "in")]
    assert main([*command, "--output-dir", str(tmp_path / "here")]) == 0
    assert main([*command, "--output-dir", str(tmp_path / "dask"), "--workers", "1"]) == 0
    copy = pickle.loads(pickle.dumps(Parser.load(export)))
    for name in "ab":
        expected = "".join(
            s.to_conllu() for s in copy.annotate(copy.read([tmp_path / f"in/{name}.txt"]))
        )
        for folder in ("here", "dask"):
            assert (tmp_path / folder / f"{name}.conllu").read_text() == expected
    assert_valid(tmp_path / "here/a.conllu")
    assert main([*command[:4], "fr", command[-1], "--output-dir", str(tmp_path / "here")]) == 1


def test_allennlp_evaluates_and_predicts_with_it(archive, treebanks, tmp_path):
    allennlp("evaluate", archive, treebanks / "*/*.conllu", "--output-file", tmp_path / "scores")
    scores = json.loads((tmp_path / "scores").read_text())
    assert scores["LAS"] == pytest.approx(metrics_of(archive)["best_validation_LAS"], abs=1)
    (tmp_path / "in.jsonl").write_text(json.dumps({"sentence": FRENCH_TEXT}))
    allennlp(
        "predict", archive, tmp_path / "in.jsonl", "--silent", "--output-file", tmp_path / "out"
    )
    assert json.loads((tmp_path / "out").read_text())["language"] == "fr"


def test_calibrating_changes_one_language(export, tmp_path):
    few = tmp_path / "few.conllu"
    few.write_text("\n\n".join(TRAIN.read_text().split("\n\n")[:8]) + "\n\n")
    arguments = ["calibrate", str(few), "-m", str(export), "-o", str(tmp_path / "new")]
    assert main([*arguments, "--language", "en_old"]) == 0
    before, after = record_of(export), record_of(tmp_path / "new")
    changed = [name for name in after.languages if after.languages[name] != before.languages[name]]
    assert changed == ["en_old"] and after.calibration == before.calibration


@pytest.mark.parametrize("language", [None, "oc"])
def test_fine_tuning_goes_on_in_one_language_and_exports(archive, language, tmp_path):
    overrides = {
        "trainer.num_epochs": 1,
        "trainer.optimizer.lr": 1e-9,
        "data_loader": {"batch_size": 10},
        **({"vocabulary.language": language} if language else {}),
    }
    variables = {"MODEL_PATH": archive, "TRAIN_PATH": FRENCH, "DEV_PATH": FRENCH}
    tuned = train("finetune.jsonnet", tmp_path / "run", overrides, **variables)
    export_archive(tuned, tmp_path / "tuned")
    record = record_of(tmp_path / "tuned")
    assert not record.languages and record.about["language"] == (language or "fr")
    # Nothing was learned, so it still parses as its start did.
    before = parsed(archive, FRENCH, language or "fr")
    for model in (tuned, tmp_path / "tuned"):
        scores = evaluate(before, parsed(model, FRENCH, None))
        assert min(scores["UAS"], scores["UPOS"], scores["LAS"]) > (90 if language else 99)
    with pytest.raises(HierparseError, match="this model is of (French|Occitan), not English"):
        Parser.load(tuned, language="en")


def test_a_file_whose_name_gives_no_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="train.conllu: its name does not give its language"):
        list(MultilingualReader().read(str(shutil.copy(TRAIN, tmp_path))))


def test_what_cannot_serve_several_languages_is_refused(treebanks, transformer_path, tmp_path):
    files = dict.fromkeys(("TRAIN_PATH", "DEV_PATH"), treebanks / "*/*.conllu")
    reader = {"dataset_reader.type": "hierparse.plugin.MultilingualReader"}
    with pytest.raises(ConfigurationError, match="a SegmentParser cannot have several languages"):
        train("wang_chang/basic.jsonnet", tmp_path / "segments", reader, **files)
    mixed = {"data_loader": {"batch_size": 1000}, **only_training()}
    config = ROOT / "tests/tiny_multilingual.jsonnet"
    with pytest.raises(ConfigurationError, match="a batch must be of one language"):
        train(config, tmp_path / "mixed", mixed, TRANSFORMER=transformer_path, **files)
