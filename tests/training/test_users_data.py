"""Training data as people have it: without a dev file, and in files of unlike annotation."""

import json
from dataclasses import asdict

import pytest

from hierparse import Parser
from hierparse.annotation.calibration import fit_temperatures
from hierparse.commands.info import describe
from hierparse.data import TreebankReader
from hierparse.errors import InputError
from hierparse.inference.archives import export_archive, load_predictor
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sampling import hold_out
from tests.support import (
    DEV,
    QUICK,
    STORED,
    TINY,
    TRAIN,
    allennlp,
    conllu,
    load_config,
    metrics_of,
    train,
)


@pytest.mark.parametrize("size, held_out", [(2, 1), (20, 5), (100, 10), (20_000, 1_000)])
def test_holding_out_splits_in_order(size, held_out):
    training, dev = hold_out(range(size))
    assert len(dev) == held_out and sorted([*training, *dev]) == list(range(size))
    assert (training, dev) == (sorted(training), sorted(dev)) == hold_out(range(size))


@pytest.mark.parametrize("config", ["compact.jsonnet", "wang_chang/basic.jsonnet"])
def test_held_out_sentences_are_not_in_the_vocabulary(config, tmp_path):
    rows = [f"1 word{k} _ X X _ 0 root _ SpaceAfter=No|2 word{k} _ X X _ 1 dep" for k in range(20)]
    (tmp_path / "t").write_text("".join(conllu(*pair.split("|")) for pair in rows))
    archive = train(config, tmp_path / "run", TRAIN_PATH=tmp_path / "t", DEV_PATH="")
    known = load_predictor(archive).model.vocab.get_token_to_index_vocabulary("tokens")
    assert [k for k in range(20) if f"word{k}" not in known] == hold_out(range(20))[1]
    assert "best_validation_LAS" in metrics_of(archive) and describe(archive)["dev"] == ["t"]
    assert "Dev is 5 sentences held out from the 20" in (tmp_path / "run/out.log").read_text()


def test_one_sentence_cannot_be_split(tmp_path):
    write_treebank([next(read_treebank(TRAIN))], tmp_path / "t")
    with pytest.raises(InputError, match="t: it needs two sentences"):
        train(TINY, tmp_path / "run", TRAIN_PATH=tmp_path / "t", DEV_PATH="")


def test_a_file_without_a_column_does_not_teach_that_it_is_blank(tmp_path):
    write_treebank(read_treebank(TRAIN), tmp_path / "a.conllu")
    columns = ("lemma", "xpos", "feats")
    bare = (s.with_columns({c: ["_"] * len(s) for c in columns}) for s in read_treebank(DEV))
    write_treebank(bare, tmp_path / "b.conllu")
    archive = train("compact.jsonnet", tmp_path / "run", QUICK, TRAIN_PATH=tmp_path / "*.conllu")
    sentences = [i["sentences"].metadata for i in TreebankReader().read(tmp_path / "*.conllu")]
    codecs = [c for c in load_predictor(archive).annotator.tags if c.column in columns]
    assert len(codecs) == 3
    for codec in codecs:
        assert [set(codec.annotated(s)) != {None} for s in sentences] == [True] * 30 + [False] * 8


def test_a_dev_without_heads_chooses_the_epoch_by_its_tags(tmp_path):
    sentences = (
        s.with_columns(dict.fromkeys(["head", "deprel"], ["_"] * len(s)))
        for s in read_treebank(DEV)
    )
    write_treebank(sentences, tmp_path / "dev")
    archive = train(TINY, tmp_path / "run", {}, DEV_PATH=tmp_path / "dev")
    epochs = [json.loads(path.read_text()) for path in archive.parent.glob("metrics_epoch_*")]
    assert metrics_of(archive)["best_validation_UPOS"] == max(
        e.get("validation_UPOS", 0) for e in epochs
    )


def test_a_few_words_that_are_all_right_do_not_make_a_model_certain():
    parser = Parser.load("english")
    gold = list(parser.annotate(read_treebank(DEV)))[:2]
    before, after = parser.scorer.annotator.temperatures, fit_temperatures(parser.scorer, gold)
    after, before = asdict(after), asdict(before)
    tags_after, tags_before = after.pop("tags"), before.pop("tags")
    assert after == pytest.approx(before, abs=0.1)
    assert all(its == pytest.approx(tags_before[c], abs=0.15) for c, its in tags_after.items())


def test_the_biaffine_parser_needs_no_encoder_over_the_hierarchical_lstm(tmp_path):
    embedder = load_config("wang_chang/characters.jsonnet")["model"]["text_field_embedder"].as_dict(
        quiet=True
    )
    model = {"type": "hierparse_biaffine_parser", "text_field_embedder": embedder}
    archive = train("wang_chang/characters.jsonnet", tmp_path / "run", QUICK | {"model": model})
    export_archive(archive, tmp_path / "export")
    in_torch, exported = (
        list(Parser.load(m).annotate(read_treebank(DEV))) for m in (archive, tmp_path / "export")
    )
    assert in_torch == exported


def test_a_tokenizers_own_archive_runs_in_allennlp_predict(tmp_path):
    archive, text = STORED / "tokenizer.tar.gz", "The dog sleeps. Owls hunt at night."
    (tmp_path / "in").write_text(json.dumps({"sentence": text}))
    allennlp("predict", archive, tmp_path / "in", "--silent", "--output-file", tmp_path / "out")
    expected = [[word["form"] for word in s] for s in Parser.load(archive).parse_text(text)]
    assert json.loads((tmp_path / "out").read_text()) == {"sentences": expected}
