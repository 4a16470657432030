"""The layer above the tokenizers, with tokenizers that do their worst."""

import io
import itertools
import random
import re
import textwrap
import tracemalloc
import unicodedata
import zlib

import pytest
import regex

from hierparse import Parser
from hierparse.errors import InputError
from hierparse.text import normalization
from hierparse.text.tokens import Token
from hierparse.tokenization.corrections.corrected import CorrectedTokenizer
from hierparse.tokenization.rules import corrected_rules
from hierparse.tokenization.splitting import DonePart, raw_passages
from hierparse.treebank.conll import write_treebank
from tests.support import assert_valid, split_by

PIECES = [
    *"aI.!?'\"-(#_=|é語。“”« \n\t\u00a0\u2028\u200b\u200d\u00ad\u0301\u0600\ufeff😀🇭",
    *["n't", " dog ", "\r\n", "\r", "\n\n", "e\u0301", "\u1100\u1161", "\u0958", "[1]", "  "],
    *["—", "…", "ﬁ", "*", "\ufe0f", "ab-\ncd", "a.org", "x@y.org"],
]


class ByPattern:
    """Tokens are the matches. `ends` gives the probability that a form ends a sentence."""

    def __init__(self, pattern, ends=lambda form: float(form == ".")):
        self.pattern, self.ends = re.compile(pattern), ends

    def tokenize(self, texts):
        assert all(text and text == " ".join(text.split()) for text in texts)
        return [
            [Token(*m.span(), self.ends(m[0])) for m in self.pattern.finditer(t)] for t in texts
        ]


WORDS = CorrectedTokenizer(ByPattern(r"\w+|\S"))
CHARACTERS = CorrectedTokenizer(ByPattern(r"\S", lambda form: zlib.crc32(form.encode()) % 10 / 14))


def stream(lines, tokenizer=WORDS, **options):
    found = raw_passages(enumerate(lines, 1), "text", **options)
    return split_by(tokenizer, found)


def split(text, tokenizer=WORDS, **options):
    return list(stream(io.StringIO(text, newline=""), tokenizer, **options))


def texts(sentences):
    return [sentence.comments[-1].removeprefix("# text = ") for sentence in sentences]


def solid(text):
    """Without white space, and the byte order marks that begin lines."""
    return "".join(unicodedata.normalize("NFC", word) for word in text.split()).replace(
        "\ufeff", ""
    )


@pytest.fixture
def short_passages(monkeypatch):
    for name, size in {"PASSAGE": 70, "_CONTEXT": 40, "_REACH": 5}.items():
        monkeypatch.setattr(normalization, f"{name}_CHARACTERS", size)


@pytest.mark.parametrize("name", ["characters", "rules"])
@pytest.mark.parametrize("without", ["", "\r\n"], ids=["lines", "one line"])
def test_any_text_is_kept_whole_located_and_valid(name, without, short_passages, tmp_path):
    pieces = [piece for piece in PIECES if set(piece).isdisjoint(without)]
    text = "\ufeff" + "".join(random.Random(0).choices(pieces, k=3000))
    sentences = split(
        text, CHARACTERS if name == "characters" else corrected_rules("en"), offsets=True
    )
    sentences = [sentence.with_numbers_as_text() for sentence in sentences]
    tokens = [row for s in sentences for row in s.rows if "TokenRange" in row[9]]
    spans = [tuple(map(int, row[9].rpartition("=")[2].split(":"))) for row in tokens]
    assert "".join(solid(row[1]) for row in tokens) == solid(text)
    assert "".join(solid(form) for s in sentences for form in s.column("form")) == solid(text)
    assert [solid(text[start:end]) for start, end in spans] == [solid(row[1]) for row in tokens]
    assert all(text[start:end] == text[start:end].strip() for start, end in spans)
    assert not any(regex.fullmatch(r"\p{Cf}+", row[1]) for s in sentences for row in s.rows)
    for sentence, sentence_text in zip(sentences, texts(sentences), strict=True):
        clusters = [c for word in sentence_text.split() for c in regex.findall(r"\X", word)]
        forms = [row[1] for row in sentence.rows if "TokenRange" in row[9]]
        assert clusters == [c for form in forms for c in regex.findall(r"\X", form)]
    write_treebank(Parser.load().annotate(sentences), tmp_path / "out")
    assert_valid(tmp_path / "out")


def test_neither_cuts_nor_wrapping_nor_resuming_change_anything(request):
    words = ["Owls", "hunt.", '"Why?"', "(so)", "don't", "\u200b", "x" * 150, "é,", "a@b.org"]
    text = " ".join(random.Random(0).choices(words, k=400))
    whole = split(text, corrected_rules("en"))
    request.getfixturevalue("short_passages")
    for width in (1, 60, 10_000):
        wrapped = textwrap.fill(text, width, break_long_words=False)
        assert split(wrapped, corrected_rules("en")) == whole
    for done in range(0, len(whole), 7):
        skipped = len("".join(texts(whole[:done])).replace(" ", ""))
        progress = DonePart(sentences=done, characters=skipped)
        assert split(text, corrected_rules("en"), done=progress) == whole[done:]


def test_paragraphs_and_lines_are_marked():
    sentences = split("One. Two\nlines.\n \n\nThree. Four")
    assert [("# newpar" in s.comments, s.line) for s in sentences] == [
        (True, 1),
        (False, 1),
        (True, 5),
        (False, 5),
    ]


@pytest.mark.parametrize(
    "address",
    ["https://a.org/b_(c)?d=1&e=%20#f", "www.példa.hu/a.b", "first.o'last+x@mail.a-b.org"],
)
@pytest.mark.parametrize("frame", ["({}).", "见{}。好", "“{}”, a"])
def test_an_address_is_one_word(address, frame):
    assert address in [
        f for s in split(frame.format(address), CHARACTERS) for f in s.column("form")
    ]


def test_marks_go_with_their_sentence():
    def ending_at(marks):
        return CorrectedTokenizer(ByPattern(r"\w+|\S", lambda form: float(form in marks)))

    assert texts(split("A. “B. ¿C. (D", ending_at('"¿('))) == ["A.", "“B.", "¿C.", "(D"]
    assert texts(split("“A.” (B.) C", ending_at("."))) == ["“A.”", "(B.)", "C"]
    assert texts(split("« A. » « B. » C", ending_at("."))) == ["« A. »", "« B. »", "C"]
    assert texts(split("« A “b” c. » D", ending_at("."))) == ["« A “b” c. »", "D"]


def test_a_doubtful_stop_ends_a_sentence_only_between_a_word_and_a_capital():
    tokenizer = CorrectedTokenizer(ByPattern(r"\w+|\S", lambda form: 0.2 * (form == ".")))
    assert texts(split("Go on. Take 2. Ask J. Then rest. or not", tokenizer)) == [
        "Go on.",
        "Take 2.",
        "Ask J. Then rest. or not",
    ]


def test_a_transcript_is_cut_at_the_best_places():
    tokenizer = ByPattern(r"\S+", lambda form: {"so": 0.1, "right": 0.3}.get(form, 0))
    words = ["um"] * 4500
    words[700], words[1500], words[1900], words[3400] = "so", "right", "so", "so"
    assert list(map(len, split(" ".join(words), tokenizer))) == [1501, 1900, 1099]
    assert list(map(len, split("um " * 2000, tokenizer))) == [2000]
    first, _ = split("I can't " * 500 + "go, and " + "go " * 600, corrected_rules("en"))
    assert first.words[-1][1] == ","


def test_memory_is_bounded_on_an_endless_paragraph():
    sentences = stream(
        itertools.repeat("supercalifragilisticexpialidocious" * 3 + "\n"), offsets=True
    )
    tracemalloc.start()
    try:
        used = [tracemalloc.get_traced_memory()[0] for _ in itertools.islice(sentences, 8)]
    finally:
        tracemalloc.stop()
    assert max(used[4:]) < 1.2 * max(used[:4])


def test_a_word_over_the_limit_is_refused_or_passed_through():
    text = "Fine.\n" + "x" * 100_000 + " ok."
    with pytest.raises(InputError, match="text:2: word 1 is over the limit"):
        split(text)
    assert solid("".join(texts_of_all(split(text, on_fault=lambda fault: None)))) == solid(text)


def test_a_token_of_too_many_words_is_refused():
    class Letters:
        def tokenize(self, texts):
            return [[Token(0, len(text), 1.0, tuple(text))] for text in texts]

    faults = []
    assert len(split("a" * 2001, Letters(), on_fault=faults.append)) == 1
    assert "over the limit of 2,000 words" in str(*faults)


def texts_of_all(sentences):
    return re.findall("# text = (.*)", "".join(sentence.to_conllu() for sentence in sentences))
