from collections import defaultdict

import conllu
import pytest

from hierparse.commands import main
from hierparse.data import corpus_reader
from hierparse.errors import InputError
from hierparse.reading.corpora import read_corpus
from tests.support import FRENCH, TRAIN
from tests.support import conllu as conllu_text


def test_counting_keeps_the_frequent_words_within_its_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_reader, "MAX_COUNTED_TYPES", 50)
    path = tmp_path / "raw.txt"
    path.write_text("".join(f"the rare{number}\n" for number in range(1000)))
    counter = defaultdict(lambda: defaultdict(int))
    for instance in corpus_reader.CorpusReader(chunk_length=4).read(path):
        instance.count_vocab_items(counter)
        assert len(counter["tokens"]) <= 50
    assert counter["tokens"]["the"] == 1000


def chunks_of(path):
    return [instance["chunks"].metadata for instance in corpus_reader.CorpusReader().read(path)]


@pytest.mark.parametrize("name", ["treebank.conllu", "no_ending", "treebank.txt"])
@pytest.mark.parametrize("treebank", [TRAIN, FRENCH])
def test_conllu_gives_the_same_chunks_as_its_words(treebank, name, tmp_path):
    text = treebank.read_text("utf-8")
    words = [[t["form"] for t in s if isinstance(t["id"], int)] for s in conllu.parse(text)]
    lines = "".join(" ".join(sentence) + "\n" for sentence in words)
    (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "lines").write_text(lines, "utf-8")
    assert chunks_of(tmp_path / name) == chunks_of(tmp_path / "lines")
    output = tmp_path / "converted"
    assert main(["convert", str(treebank), "--output-format", "tokens", "-o", str(output)]) == 0
    assert output.read_text("utf-8") == lines


def test_parse_writes_tokens_that_are_read_back_word_for_word(tmp_path, capsys):
    (tmp_path / "in.txt").write_text("The dog didn't sleep. It barked.\n")
    (tmp_path / "in.conllu").write_text(conllu_text("1 10~000", "2 dogs").replace("~", " "))
    inputs = [str(tmp_path / name) for name in ("in.txt", "in.conllu")]
    assert main(["parse", *inputs, "--output-format", "tokens", "-o", str(tmp_path / "out")]) == 0
    assert list(read_corpus(tmp_path / "out")) == [
        ["The", "dog", "did", "n't", "sleep", "."],
        ["It", "barked", "."],
        ["10\u00a0000", "dogs"],
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.md", "a.html", "a.jsonl", "a.txt"])
def test_a_file_of_another_format_is_no_corpus(name, tmp_path):
    (tmp_path / name).write_text('{"text": "Dogs bark."}\n')
    with pytest.raises(InputError, match=f"{name}.*--output-format tokens"):
        chunks_of(tmp_path / name)
