import gc

import pytest
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, Vocabulary

from hierparse.data.treebank_reader import TreebankReader
from hierparse.errors import InputError
from hierparse.treebank.sentence import Sentence
from tests.support import TRAIN, conllu

SENTENCES = 400


@pytest.fixture
def silver(tmp_path):
    rows = (f"1 word{number} lemma NEW _ _ 0 root" for number in range(SENTENCES))
    (path := tmp_path / "silver.conllu").write_text("".join(map(conllu, rows)))
    return path


def load(silver, **options):
    sampler = {"type": "hierparse_cost", "max_words": 10}
    settings = {"silver_path": str(silver), "batch_sampler": sampler, "shuffled_sentences": 20}
    params = Params({"type": "hierparse_distilling", **settings, **options})
    loader = DataLoader.from_params(params, reader=TreebankReader(), data_path=str(TRAIN))
    vocab = Vocabulary.from_instances(loader.iter_instances())
    loader.index_with(vocab)
    return loader, vocab


@pytest.mark.parametrize(("share", "treebank_batches"), [(0, 0), (0.2, 10), (0.75, 120)])
def test_an_epoch_has_each_silver_sentence_once_and_the_treebanks_share(
    silver, share, treebank_batches
):
    loader, _ = load(silver, treebank_share=share)
    for _ in range(2):
        batches = [batch["sentences"] for batch in loader]
        of_silver = [batch for batch in batches if batch[0].source == str(silver)]
        words = [sentence.column("form")[0] for batch in of_silver for sentence in batch]
        assert sorted(words) == sorted(f"word{number}" for number in range(SENTENCES))
        assert len(loader) == len(batches) == len(of_silver) + treebank_batches


def test_the_teacher_adds_its_first_words_and_no_labels(silver):
    _, vocab = load(silver, counted_sentences=5)
    words = vocab.get_token_to_index_vocabulary("tokens")
    assert "word4" in words and "word5" not in words
    tags = vocab.get_token_to_index_vocabulary("upos_labels")
    assert "NOUN" in tags and "NEW" not in tags


def test_the_teachers_output_is_not_kept(silver):
    """The reader also keeps a file's first 1,000 sentences."""
    silver.write_text(silver.read_text() * 6)
    batches = iter(load(silver, counted_sentences=5)[0])
    for _ in range(270):
        next(batches)
    gc.collect()
    sentences = (found for found in gc.get_objects() if type(found) is Sentence)
    assert 0 < sum(sentence.source == str(silver) for sentence in sentences) < 1_070


def test_bad_silver_is_refused_before_training(silver):
    with pytest.raises(ConfigurationError, match="SILVER_PATH must name"):
        load("")
    silver.write_text(silver.read_text() + "1\tbroken\t_\n")
    with pytest.raises(InputError, match=f"silver.conllu:{2 * SENTENCES + 1}: expected 10"):
        len(load(silver, counted_sentences=5)[0])
