import gzip
import itertools
import math

import pytest
import torch
from allennlp.models import load_archive

from hierparse.data.corpus_reader import CorpusReader
from hierparse.errors import InputError
from hierparse.models.language_model import WindowSoftmax
from tests.support import metrics_of


def chunks(reader, path):
    return ([word.strip() for word in i["chunks"].metadata] for i in reader.read(path))


def test_files_become_one_stream_of_overlapping_chunks(tmp_path):
    (tmp_path / "a.txt").write_text("a b\n\n")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(b"c d\r\n"))
    assert list(chunks(CorpusReader(chunk_length=3), tmp_path / "*")) == [
        ["<s>", "a", "b", "</s>"],
        ["</s>", "<s>", "c", "d"],
        ["d", "</s>"],
    ]


def test_the_corpus_is_read_only_as_far_as_needed(tmp_path):
    (tmp_path / "text").write_bytes(b"a b c\n" * 1000 + b"\xff\n")
    stream = chunks(CorpusReader(), tmp_path / "text")
    assert len(list(itertools.islice(stream, 100))) == 100
    with pytest.raises(InputError, match="text:1001"):
        list(stream)


def test_the_window_is_first_in_first_out_and_holds_the_batch():
    softmax, states = WindowSoftmax(3, 20, window_size=4, unknown=1), torch.randn(6, 3)
    steps = [
        ([5, 6], {1, 5, 6}),
        ([7, 8], {1, 6, 7, 8}),
        ([6, 9], {1, 6, 8, 9}),
        ([10, 11, 12, 13, 14], {1, 10, 11, 12, 13, 14}),
        ([2], {1, 2, 13, 14}),
    ]
    for targets, window in steps:
        loss = softmax(states[: len(targets)], torch.tensor(targets))
        scores = softmax.table(states)
        expected = sum(
            scores[k, sorted(window)].logsumexp(0) - scores[k, t] for k, t in enumerate(targets)
        )
        torch.testing.assert_close(loss, expected)


def test_perplexity_is_over_all_words_and_sees_only_one_side(bilm_archive):
    model, chunk = load_archive(bilm_archive).model.eval(), ["The", "dog", "never-seen", "."]
    total = 0
    for k, word in enumerate(chunk):
        # Each context is run alone, so it cannot have seen the word.
        states = [model.bilm([chunk[:k]])[-1][0, -1]] if k > 0 else []
        states += [model.bilm([chunk[k + 1 :]])[-1][1, 0]] if k < 3 else []
        for state in states:
            total -= (
                model.softmax.table(state).log_softmax(0)[model.vocab.get_token_index(word)].item()
            )
    model([chunk])
    assert model.get_metrics(reset=True)["perplexity"] == pytest.approx(
        math.exp(total / 6), rel=1e-4
    )


def test_it_learns(bilm_archive):
    words = load_archive(bilm_archive).model.vocab.get_vocab_size()
    assert metrics_of(bilm_archive)["best_validation_perplexity"] < words / 3
