import random
from collections import defaultdict

import pytest
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, Vocabulary

from hierparse.data.indexers import PieceIndexer
from hierparse.data.treebank_reader import TreebankReader
from hierparse.treebank.conll import read_treebank
from tests.support import TRAIN

WRITTEN = {s.line: tuple(s.column("form")) for s in read_treebank(TRAIN)}


def load(indexers=None, **options):
    random.seed(0)
    params = Params({"type": "hierparse_swapping", "batch_size": 16, **options})
    loader = DataLoader.from_params(params, reader=TreebankReader(indexers), data_path=str(TRAIN))
    vocab = Vocabulary.from_instances(loader.iter_instances())
    loader.index_with(vocab)
    return loader, vocab


def readings(epochs, **options):
    """For the line of each sentence, its words in each epoch."""
    loader, found = load(**options)[0], defaultdict(list)
    for _ in range(epochs):
        for batch in loader:
            for sentence in batch["sentences"]:
                found[sentence.line].append(tuple(sentence.column("form")))
    return found


def test_the_tensors_are_those_of_the_swapped_sentences():
    loader, vocab = load(sentence_rate=1, subtree_rate=1)
    batch = next(iter(loader))
    assert any(tuple(s.column("form")) != WRITTEN[s.line] for s in batch["sentences"])
    for ids, sentence in zip(batch["words"]["tokens"]["tokens"], batch["sentences"], strict=True):
        assert [vocab.get_token_from_index(k) for k in ids.tolist() if k] == sentence.column("form")


def test_the_vocabulary_counts_the_sentences_as_written():
    loader, _ = load()
    list(loader)
    forms = [tuple(token.text for token in i["words"]) for i in loader.iter_instances()]
    assert forms == list(WRITTEN.values())


def test_swaps_are_new_in_each_epoch_and_follow_the_seed():
    found = readings(12)
    assert max(len(set(versions)) for versions in found.values()) > 6
    assert found == readings(12)


def test_a_fixed_number_of_versions_comes_in_turn():
    found = readings(6, versions=3, shuffle=True)
    assert all(versions[:3] == versions[3:] for versions in found.values())
    assert {line: versions[0] for line, versions in found.items()} == WRITTEN
    assert max(len(set(versions)) for versions in found.values()) == 3


def test_a_transformer_can_be_spared_the_swapped_sentences(transformer_path):
    pieces = {"tokens": PieceIndexer(str(transformer_path))}
    as_written = {line: [words] * 2 for line, words in WRITTEN.items()}
    assert readings(2, indexers=pieces, transformer_versions=1) == as_written
    assert readings(2, transformer_versions=1) != as_written


def test_a_sentence_rate_of_zero_reads_the_treebank_as_written():
    assert {line: forms for line, (forms,) in readings(1, sentence_rate=0).items()} == WRITTEN


@pytest.mark.parametrize(
    "name, value",
    [("sentence_rate", 2), ("subtree_rate", -1), ("versions", 0), ("max_instances_in_memory", 99)],
)
def test_bad_options_are_refused(name, value):
    with pytest.raises(ConfigurationError, match=name):
        load(**{name: value})
