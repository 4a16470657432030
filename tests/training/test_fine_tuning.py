import json
import re
import shutil

import numpy as np
import pytest
import torch
from allennlp.predictors import Predictor

from hierparse import Parser
from hierparse.commands import main
from hierparse.commands.info import describe
from hierparse.data.fine_tuning import read_starting_point
from hierparse.errors import InputError
from hierparse.evaluation.scores import evaluate
from hierparse.export.tokenizer_graph import continued_tokenizer, tokenizer_settings
from hierparse.inference.archives import export_archive, load_predictor
from hierparse.languages.catalogue import MODELS
from hierparse.tokenization.trained.runtime import TrainedTokenizer
from hierparse.treebank.conll import read_treebank
from tests.support import (
    DEV,
    ROOT,
    STORED,
    TRAIN,
    conllu,
    metrics_of,
    only_training,
    read,
    record_of,
    train,
)

# New words, characters, tags, features, edits, relations and multiword tokens.
NEW = conllu(
    "# text = Żubrs grazed du meadowum.",
    "1 Żubrs Żubr PROPN ZZ Abbr=Yes|Case=Erg 2 nsubj:new",
    "2 grazed graze VERB VBD Aspect=Hab 0 root",
    "3-4 du",
    "3 de de ADP IN _ 5 case",
    "4 le le DET DT _ 5 det",
    "5 meadowum meadow NOUN NN Case=Loc 2 place _ SpaceAfter=No",
    "6 . . PUNCT . _ 2 punct",
)
FRENCH_WORDS = "les enfants jouaient dans le jardin quand la pluie a commencé".split()
COLUMNS = ("lemma", "upos", "feats", "head", "deprel")
SHORT = {"trainer.num_epochs": 1, "data_loader": {"batch_size": 1}}
UNCHANGED = SHORT | {"trainer.optimizer.lr": 0.0}
LEARNING = SHORT | {"trainer.num_epochs": 10, "trainer.learning_rate_scheduler.warmup_steps": 2}


@pytest.fixture(autouse=True)
def short_lemma_fit(monkeypatch):
    """Fitting the lemmas' weights to all English examples would take half of each run."""
    monkeypatch.setattr("hierparse.annotation.codecs.lemmas.weights._MOST_CHOICES", 200)


def fine_tune(start, folder, overrides, treebank=NEW, **options):
    path = folder.with_suffix(".conllu")
    path.write_text(treebank * 5, encoding="utf-8")
    variables = {"MODEL_PATH": start, "TRAIN_PATH": path, "DEV_PATH": path}
    return train("finetune.jsonnet", folder, overrides, **options, **variables)


def named_scores(archive):
    """All of a model's scores for the first dev sentence, by what they stand for."""
    predictor = load_predictor(archive)
    ((_, scores),) = predictor.scorer.score([next(read_treebank(DEV))])
    named = {}
    for codec in predictor.annotator.tags:
        for name, values in zip(codec.score_names(), scores.tags[codec.column][0].T, strict=True):
            named[codec.column, name] = values
    if scores.tree:
        relations = scores.tree.relations(np.zeros((1, scores.tree.arcs.shape[1] - 1), int))[0]
        named |= dict(zip(predictor.annotator.relations.labels, relations.T, strict=True))
    return named


@pytest.mark.parametrize(
    "name",
    ["joint", "tagger", "biaffine_parser", "segment_parser", "standardised_elmo", "transformer"],
)
def test_growing_keeps_every_old_score(name, joint_archive, tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)  # where the transformer's archive looks for its encoder
    start = joint_archive if name == "joint" else STORED / f"{name}.tar.gz"
    before, after = map(named_scores, (start, fine_tune(start, tmp_path / "run", UNCHANGED)))
    assert len(after) > len(before)
    # Those two go on estimating the mean and variance of their encoder's output.
    tolerance = 0.25 if name in ("standardised_elmo", "transformer") else 1e-4
    for key, scores in before.items():
        np.testing.assert_allclose(after[key], scores, atol=tolerance, err_msg=str(key))


def test_a_fine_tuned_model_learns_what_is_new_and_stands_alone(joint_archive, tmp_path):
    start = shutil.copy(joint_archive, tmp_path / "start.tar.gz")
    longer = {"trainer.tokenizer.data_loader.max_passes": 300}  # for the tokenizer
    archive = fine_tune(start, tmp_path / "run", LEARNING | longer)
    (tmp_path / "start.tar.gz").unlink()
    assert "New relations: nsubj:new place" in (tmp_path / "run/out.log").read_text("utf-8")
    export_archive(archive, tmp_path / "export")
    for model in (archive, tmp_path / "export"):
        (parsed,) = Parser.load(model).parse_text("Żubrs grazed du meadowum.")
        assert parsed.serialize().endswith(NEW)
    assert Predictor.from_path(archive).predict("Żubrs grazed.")["upos"][0] == "PROPN"

    again = fine_tune(archive, tmp_path / "again", SHORT)
    assert describe(again)["labels"] == describe(archive)["labels"]
    recovered = fine_tune(archive, tmp_path / "again", SHORT, recover=True)
    assert metrics_of(recovered)["best_validation_LAS"] == 100


def test_an_empty_path_starts_from_the_bundled_model(tmp_path):
    archive = fine_tune("", tmp_path / "run", UNCHANGED)
    assert "place" in describe(archive)["labels"]["deprel"]
    assert describe(archive)["licence"] == describe()["licence"]
    tuned, bundled = (
        np.concatenate([s.column(c) for s in parser.annotate(read_treebank(DEV)) for c in COLUMNS])
        for parser in (Parser.load(archive), Parser.load())
    )
    assert (tuned == bundled).mean() > 0.98  # the bundled model computes in 8 bits


def test_features_that_the_new_data_lacks_do_not_outvote_its_tags(tmp_path):
    def retagged(sentence):
        upos = ["PRON" if tag == "DET" else tag for tag in sentence.column("upos")]
        return sentence.with_columns(
            {"upos": upos, "xpos": (blank := ["_"] * len(upos)), "feats": blank}
        )

    gold = list(map(retagged, read_treebank(TRAIN)))
    (tmp_path / "new.conllu").write_text("".join(sentence.to_conllu() for sentence in gold))
    variables = {"MODEL_PATH": "english", "TRAIN_PATH": tmp_path / "new.conllu", "DEV_PATH": DEV}
    overrides = LEARNING | {"trainer.num_epochs": 2, "trainer.holding.enough_errors": 10}
    archive = train("finetune.jsonnet", tmp_path / "run", overrides, **variables)
    assert metrics_of(archive)["best_epoch"] == 1  # so small a dev does not choose
    assert evaluate(gold, list(Parser.load(archive).annotate(gold)))["UPOS"] > 97


def first_sentences(count, **columns):
    sentences = list(read_treebank(TRAIN))[:count]
    blank = (s.with_columns({c: [v] * len(s) for c, v in columns.items()}) for s in sentences)
    return "".join(sentence.to_conllu() for sentence in blank)


@pytest.mark.parametrize("columns", [{}, {"head": "_", "deprel": "_"}], ids=["trees", "tags only"])
def test_five_sentences_do_the_bundled_model_no_harm_and_give_no_score(columns, tmp_path, capsys):
    (tmp_path / "five.conllu").write_text(first_sentences(5, **columns))
    variables = {"MODEL_PATH": "english", "TRAIN_PATH": tmp_path / "five.conllu", "DEV_PATH": ""}
    archive = train("finetune.jsonnet", tmp_path / "run", {}, **variables)
    assert "LAS" not in capsys.readouterr().err and describe(archive)["scores"] == {}
    assert metrics_of(archive)["best_epoch"] == 5
    assert record_of(archive).calibration == record_of("english").calibration
    cases = (ROOT / "fixtures/everyday/cases.jsonl").read_text().splitlines()
    text = "\n\n".join(case["text"] for case in map(json.loads, cases) if case["language"] == "en")
    before, after = (Parser.load(m).parse_text(text) for m in (MODELS["english"].archive, archive))
    words = [
        [(w["form"], w["upos"], w["head"], w["deprel"]) for s in p for w in s]
        for p in (before, after)
    ]
    assert np.mean([a == b for a, b in zip(*words, strict=True)]) > 0.98


def test_info_and_the_log_say_what_a_model_came_from(tmp_path, capsys):
    for name in "ab":
        (tmp_path / f"{name}.conllu").write_text(first_sentences(6))
    variables = {"MODEL_PATH": "", "TRAIN_PATH": tmp_path / "*.conllu"}
    archive = train("finetune.jsonnet", tmp_path / "run", SHORT, **variables)
    gold = list(read_treebank(DEV))
    size = f"{len(gold)} sentences, {sum(map(len, gold))} words"
    start = evaluate(gold, list(Parser.load(MODELS["english"].archive).annotate(gold)))["LAS"]
    log = (tmp_path / "run/out.log").read_text()
    assert re.search(rf"The starting model on dev \({size}\): .* LAS {start:.2f}", log)
    assert f"Best on dev ({size})" in capsys.readouterr().err
    assert record_of(archive).calibration == record_of("english").calibration
    about = describe(fine_tune(archive, tmp_path / "again", SHORT))
    assert [(p["model"], p["licence"]) for p in about["parents"]] == [
        ("model.tar.gz", "CC BY-SA 4.0"),
        ("english", "CC BY-SA 4.0"),
    ]
    assert about["parents"][0]["train"] == ["a.conllu", "b.conllu"]
    assert main(["info", str(archive)]) == 0
    assert re.search(
        f"tuned from +english; licence: CC.*dev size +{size}.*before tuning",
        capsys.readouterr().out,
        re.S,
    )


def test_a_model_that_is_tuned_on_another_language_does_not_keep_the_old_one(tmp_path):
    french = conllu(*(f"{k} {w} {w} X _ _ {k - 1} dep" for k, w in enumerate(FRENCH_WORDS, 1)))
    unheard_of = french.replace("e", "qx").replace("a", "zz").replace("dqxp", "dep")
    for name, treebank, language in [
        ("en", first_sentences(3), "en"),
        ("fr", french, "fr"),
        ("new", unheard_of, None),
    ]:
        archive = fine_tune("", tmp_path / name, UNCHANGED | only_training(), treebank)
        assert describe(archive).get("language") == language


def test_a_new_lemma_takes_the_place_of_the_old_one(tmp_path):
    treebank = conllu("1 The this DET _ _ 2 det", "2 dogs dog NOUN _ _ 0 root")
    archive = fine_tune("", tmp_path / "run", UNCHANGED | only_training(), treebank)
    (words,) = Parser.load(archive).parse([["The", "dogs", "saw", "the", "cats"]])
    assert [word["lemma"] for word in words] == ["this", "dog", "see", "this", "cat"]


def test_a_column_that_the_new_data_lacks_is_not_unlearned(joint_archive, tmp_path):
    gold = list(read_treebank(DEV))
    bare = "".join(s.with_columns({"feats": ["_"] * len(s)}).to_conllu() for s in gold)
    overrides = LEARNING | {"trainer.num_epochs": 3, "data_loader": {"batch_size": 4}}
    archive = fine_tune(joint_archive, tmp_path / "run", overrides, bare)
    before, after = (
        np.concatenate([s.column("feats") for s in Parser.load(model).annotate(gold)])
        for model in (joint_archive, archive)
    )
    assert (before != "_").mean() > 0.5 and (before == after).mean() > 0.85


def test_a_tokenizer_goes_on_from_its_stored_weights(joint_archive):
    settings = load_predictor(joint_archive).record.tokenizer
    continued = tokenizer_settings(continued_tokenizer(settings, read(NEW)))
    assert len(continued["inventory"]["edits"]) > len(settings["inventory"]["edits"])
    text = "The cat sleeps in the barn. Owls hunt at night."
    before, after = (
        TrainedTokenizer.from_settings(s).tokenize([text])[0] for s in (settings, continued)
    )
    assert [token[:2] for token in after] == [token[:2] for token in before]
    ends = [[token.sentence_end for token in tokens] for tokens in (before, after)]
    np.testing.assert_allclose(*ends, atol=1e-3)


def test_a_tokenizers_new_edit_never_starts_as_the_best(joint_archive):
    settings = load_predictor(joint_archive).record.tokenizer
    trained = len(settings["inventory"]["edits"])
    output = continued_tokenizer(settings, read(NEW)).network.output
    states = torch.randn(1000, output.in_features, generator=torch.Generator().manual_seed(0))
    assert output(100 * states)[:, 2:].argmax(-1).max() < trained


def test_what_cannot_be_fine_tuned_is_refused(joint_export, bilm_archive, tmp_path):
    for start, cause in [
        (tmp_path / "missing", "no such model"),
        (joint_export, "this is an export"),
        (bilm_archive, "not trained with hierparse_treebank"),
    ]:
        with pytest.raises(InputError, match=cause):
            fine_tune(start, tmp_path / f"from_{start.stem}", SHORT)


def test_a_small_model_without_an_archive_is_refused_with_the_remedy():
    with pytest.raises(InputError, match="german: this model comes without an archive"):
        read_starting_point("german")
