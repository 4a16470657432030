from collections import defaultdict

from hierparse.data import corpus_reader


def test_counting_keeps_the_frequent_words_within_its_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_reader, "MAX_COUNTED_TYPES", 50)
    path = tmp_path / "raw.txt"
    path.write_text("".join(f"the rare{number}\n" for number in range(1000)))
    counter = defaultdict(lambda: defaultdict(int))
    for instance in corpus_reader.CorpusReader(chunk_length=4).read(path):
        instance.count_vocab_items(counter)
        assert len(counter["tokens"]) <= 50
    assert counter["tokens"]["the"] == 1000
