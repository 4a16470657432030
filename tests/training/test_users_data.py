"""Training data as people have it: without a dev file, and in files of unlike annotation."""

import pytest

from hierparse.commands.info import describe
from hierparse.data import TreebankReader
from hierparse.errors import InputError
from hierparse.inference.archives import load_predictor
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sampling import hold_out
from tests.support import DEV, QUICK, TINY, TRAIN, conllu, metrics_of, train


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
