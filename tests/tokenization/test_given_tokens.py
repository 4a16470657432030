import random

import pytest

from hierparse import Parser
from hierparse.treebank.conll import write_treebank
from tests.support import assert_valid


@pytest.fixture
def read(tmp_path):
    def read_text(text, language, input_format="tokens", **options):
        (path := tmp_path / "in.txt").write_text(text, "utf-8")
        return list(Parser.load().read([path], input_format, language, **options))

    return read_text


@pytest.mark.parametrize(
    ("language", "line", "words"),
    [
        ("de", "Im Sommer gehen wir zum See .", "In dem Sommer gehen wir zu dem See ."),
        ("fr", "Il va au marché .", "Il va à le marché ."),
        ("en", "We don't know , and they do n't .", "We do n't know , and they do n't ."),
        ("en", "Yes,no. Owls hunt.", "Yes,no. Owls hunt."),
    ],
)
def test_tokens_are_expanded_but_neither_split_nor_joined(language, line, words, read):
    (sentence,) = read(line, language, offsets=True)
    assert sentence.column("form") == words.split()
    assert [line[start:end] for start, end in dict.fromkeys(sentence.offsets)] == line.split()


def test_conllu_and_the_rules_keep_the_given_words(read):
    conllu = "1\tWir\n2\tsind\n3\tim\n4\tHaus\n"
    for (sentence,) in (
        read(conllu, "de", "conllu"),
        read("Wir sind im Haus", "de", tokenizer="rules"),
    ):
        assert sentence.column("form") == ["Wir", "sind", "im", "Haus"]


def test_any_tokens_come_out_as_they_went_in(read, tmp_path):
    pieces = [
        "don't",
        "it's",
        "can’t",
        "a\u00a0b",
        "\u200b",
        "\u00ad",
        "é",
        "\u0301",
        "😀",
        "-",
        ".",
    ]
    rng = random.Random(0)
    lines = [
        ["".join(rng.choices(pieces, k=rng.randint(1, 2))) for _ in range(6)] for _ in range(99)
    ]
    text = "\n".join(map(" ".join, lines))
    expanded, given = read(text, "en"), read(text, "en", tokenizer="rules")
    assert sum(map(len, expanded)) > sum(map(len, given))
    for sentence, tokens in zip(expanded, given, strict=True):
        assert "".join(sentence.column("form")) == "".join(tokens.column("form"))
    write_treebank(Parser.load().annotate(expanded), tmp_path / "out.conllu")
    assert_valid(tmp_path / "out.conllu")
