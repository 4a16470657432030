"""Text as people write it, through the bundled tokenizer and the rules alike."""

import itertools
import random
import re
import textwrap

import pytest

from hierparse import Parser
from hierparse.text.tokens import Token
from hierparse.text.typography import plain
from hierparse.tokenization.corrections.corrected import CorrectedTokenizer
from hierparse.treebank.conll import write_treebank
from tests.support import assert_valid

PROSE = (
    "\"Isn't the office open?\" Ida asked. The first officer -- a fine fellow -- didn't reply..."
    " \"We'll find out,\" I said. 'Well-fed staff won't flee (I hope)!' he cried."
)
VARIANTS = {
    '"': "“”„«»＂",
    "'": "‘’´`ʼ",
    "--": "—―",
    "-": "‐‑–",
    "...": "…",
    "fi": ["ﬁ"],
    "fl": ["ﬂ"],
    "?": "？",
    ",": "，",
    "e": ["ｅ", "e\xad", "e\u200b", "\u200ee", "e\u200d", "e\ufe0f"],
}


@pytest.fixture(scope="module")
def parser():
    return Parser.load()


@pytest.fixture(params=["model", "rules"])
def parse(request, parser):
    return lambda text, **options: parser.parse_text(text, tokenizer=request.param, **options)


def texts(sentences):
    return [sentence.metadata["text"] for sentence in sentences]


def words(sentences):
    return [word for sentence in sentences for word in sentence if isinstance(word["id"], int)]


def forms(sentences):
    return [word["form"] for word in words(sentences)]


def typeset(text, generator):
    for usual, variants in VARIANTS.items():
        first, *rest = text.split(usual)
        text = first + "".join(generator.choice([usual, *variants]) + part for part in rest)
    return text


def test_typography_moves_no_boundary_and_is_kept(parse):
    def structure(sentences):
        return [[(token["id"], plain(token["form"])) for token in tokens] for tokens in sentences]

    expected = structure(parse(PROSE))
    for seed in range(20):
        found = parse(text := typeset(PROSE, random.Random(seed)))
        assert structure(found) == expected
        assert " ".join(texts(found)) == text
        assert "".join(forms(found)) == text.replace(" ", "")


@pytest.mark.parametrize(
    "marked",
    [
        "“Is it far?” she asked.| “Run!” Omar shouted.| “Why?” I said.| “Fine,” Mr. Lee replied.",
        "‘But—’ he began.| ‘Look out!’| She fell.| “Now?”| Maria opened the gate.",
        "« It is late. »| We went home.",
        "The mill is old.[3][4]| It burned.[note 2]| It was rebuilt.²| It stands.[a]| We like it.",
        "Sgt. Okoro and Capt. Weiss climbed Mt. Rainier.| See Fig. 4 for the route.",
        "Bring a coat, e. g. Anna's, and boots.| We leave at noon.",
        "He gave it to me.| Paula was there.",
        "_I know._| It is **true.**| We saw it.",
        "Methods|\nWe counted the birds on each of the islands.",
        "Birds and their nests|\nWe counted them all.",
        "Chapter Two|\nSnow fell on the hills all night.",
        "Pack these:|\n- a tent|\n- two maps of the valley and of the hills that lie\n  beyond it",
        "1. Boil the water|\n2. Add the rice|\nThe meal is ready in ten minutes.",
        "# Notes|\nnothing new today",
        "The old ferry left the harbour for\nLisbon on a grey morning in\nMarch.",
        "We sailed to\nLisbon on a grey morning in the spring of that year.",
    ],
)
def test_sentences(parse, marked):
    expected = [" ".join(text.split()) for text in marked.split("|")]
    assert texts(parse(marked.replace("|", ""))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Open setup.cfg or README.md.", "Open setup.cfg or README.md ."),
        ("Try shop2.co.uk/sale, please", "Try shop2.co.uk/sale , please"),
        ("Go #TeamRed and @ann_b!", "Go #TeamRed and @ann_b !"),
        ("It is here (www.a.org/b/).", "It is here ( www.a.org/b/ ) ."),
        ("See [this](https://a.org/b)", "See [ this ] ( https://a.org/b )"),
        ("At https://a.org—or not", "At https://a.org — or not"),
        ("At https://a.org/x-y--z now", "At https://a.org/x-y--z now"),
        ("You _can't_ be **so** *sure*", "You _ ca n't _ be ** so ** * sure *"),
        ("Set max_line_length to 2 * 3", "Set max_line_length to 2 * 3"),
        ("Ask Capt. Weiss", "Ask Capt. Weiss"),
        ("Please open https://a.org/שלום?q=1 now", "Please open https://a.org/שלום?q=1 now"),
        ("A new ep-\noch began", "A new ep-och began"),
    ],
)
def test_words(parse, text, expected):
    assert forms(parse(text)) == expected.split()


def test_wrapping_prose_changes_nothing(parse):
    text = "Anna met Boris in Oslo. They took the Bergen Line west, and Boris slept. " * 8
    for width in range(25, 100, 9):
        assert texts(parse(textwrap.fill(text, width))) == texts(parse(text))


def test_a_word_hyphenated_across_a_line_is_read_whole(parse):
    text = "The gover-\r\nnor's gar\xad\ndens were wa-\n  tered daily."
    (found,) = parse(text, offsets=True)
    whole = parse("The governor's gardens were watered daily.")
    assert found.metadata["text"] == "The gover-nor's gar\xaddens were wa-tered daily."
    assert forms([found])[1:6] == ["gover-nor", "'s", "gar\xaddens", "were", "wa-tered"]
    assert [w["lemma"] for w in words([found])][1::4] == [w["lemma"] for w in words(whole)][1::4]
    start, end = map(int, words([found])[5]["misc"]["TokenRange"].split(":"))
    assert text[start:end] == "wa-\n  tered"
    assert all("wa-tered" in forms([tree]) for tree in parse(text, k_best=2))


@pytest.mark.parametrize("word", ["well-known", "x-ray", "pro-European", "1914-1918", "blue-green"])
def test_a_words_own_hyphen_survives_a_line_break(parse, word):
    assert parse(f"It is {word} now.".replace("-", "-\n")) == parse(f"It is {word} now.")


@pytest.mark.parametrize("text", ["In pre- and post-war days.", "A two- or three-day trip."])
def test_a_hanging_hyphen_joins_nothing(parse, text):
    assert parse(text.replace("- ", "-\n")) == parse(text)


def test_the_output_is_valid(parser, tmp_path):
    text = (
        "News\n"
        + typeset(PROSE, random.Random(0))
        + " A _ma-\nchine_ hums.[1, 2] It is well-\nmade."
    )
    (tmp_path / "in").write_text(text, "utf-8")
    write_treebank(parser.annotate(parser.read([tmp_path / "in"], offsets=True)), tmp_path / "out")
    assert_valid(tmp_path / "out")


def test_a_colon_before_speech_ends_no_sentence():
    class EndsAtColons:
        def tokenize(self, texts):
            return [
                [Token(*m.span(), float(m[0] == ":")) for m in re.finditer(r"\S+", t)]
                for t in texts
            ]

    (tokens,) = CorrectedTokenizer(EndsAtColons()).tokenize(["Il dit : « Va » et note : rien"])
    assert [token.start for token in tokens if token.sentence_end] == [24]


@pytest.mark.parametrize(
    "marked",
    [
        "雨が降った。|本当ですか？|私も行きます！|「はい。そうです。」と言った。|3時だ。",
        "我很好！|天黑了（真的。很黑）。",
        "ذهب د. أحمد إلى المدرسة.| هل أنت بخير؟| نعم.",
        "क्या तुम आओगे?| मैं नहीं जानता।| ठीक है।",
    ],
)
def test_a_stop_in_a_script_without_capitals_ends_a_sentence(marked):
    class FindsNoEnds:
        def tokenize(self, texts):
            return [[Token(*m.span()) for m in re.finditer(r"\S+", t)] for t in texts]

    text = marked.replace("|", "")
    (tokens,) = CorrectedTokenizer(FindsNoEnds()).tokenize([text])
    ends = [0, *(token.end for token in tokens if token.sentence_end), len(text)]
    assert "|".join(text[a:b] for a, b in itertools.pairwise(ends)) == marked


def test_a_comma_is_split_off_whatever_the_tokenizer_says():
    class AtSpaces:
        def tokenize(self, texts):
            return [[Token(*m.span()) for m in re.finditer(r"\S+", text)] for text in texts]

    text = "owls, 1,200 bats, and mice"
    (tokens,) = CorrectedTokenizer(AtSpaces()).tokenize([text])
    assert [text[t.start : t.end] for t in tokens] == "owls , 1,200 bats , and mice".split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1,200.5 or 0,5", "1,200.5 or 0,5"), ("1,2,3", "1 , 2 , 3"), ("比2，5号", "比 2 ， 5 号")],
)
def test_a_number_stays_whole_whatever_the_tokenizer_says(text, expected):
    class AtMarks:
        def tokenize(self, texts):
            return [[Token(*m.span()) for m in re.finditer(r"\d+|[a-z]+|\S", t)] for t in texts]

    (tokens,) = CorrectedTokenizer(AtMarks()).tokenize([text])
    assert " ".join(text[token.start : token.end] for token in tokens) == expected
