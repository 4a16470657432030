"""The page of trees in Chromium. Counts are checked against those of the `conllu` package."""

import random
import re

import conllu
import pytest
from playwright.sync_api import expect

from hierparse.commands import main
from hierparse.writing.direction import direction_of
from tests.browser import page  # noqa: F401
from tests.support import TRAIN
from tests.support import conllu as as_text

# Model-labelled.
POSTS = (
    as_text(
        "# newdoc id = mail",
        "# meta::year = 2020",
        "# meta::first name = Ida Berg",
        "# meta::form = letter",
        "# sent_id = mail-1",
        "# text = AT&T didn’t win *",
        "1 AT&T AT&T PROPN NNP Number=Sing 4 nsubj 4:nsubj Confidence=0.5",
        "2-3 didn’t",
        "2 did do AUX VBD Mood=Ind|Tense=Past 4 aux 4:aux",
        "3 n’t not PART RB _ 4 advmod 4:advmod",
        "4 win win VERB VB VerbForm=Inf 0 root 0:root",
        "5 * * SYM NFP _ 4 obl:odd 4:obl:odd",
    )
    + as_text(
        "# newdoc id = shop",
        "# meta::year = 20201",
        "# sent_id = shop-1",
        "# language = ar",
        "# text = Samsung Galaxy اِشْتَرَيْتُ",
        "1 Samsung Samsung PROPN _ _ 3 obj",
        "2 Galaxy Galaxy PROPN _ _ 1 flat",
        "3 اِشْتَرَيْتُ اِشْتَرَى VERB _ _ 0 root",
    )
    + as_text(
        "# sent_id = shop-2",
        "# text = " + "Straße " * 79 + "İzmir",
        "1 Straße Straße NOUN _ _ 0 root",
        *(f"{k} Straße Straße NOUN _ _ 1 conj" for k in range(2, 80)),
        "80 İzmir İzmir PROPN _ _ 79 flat",
    )
)


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    def show_file(path):
        assert main(["convert", str(path), "-o", str(tmp_path / "page.html")]) == 0
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return show_file


@pytest.fixture
def posts(show, tmp_path):
    (tmp_path / "posts.conllu").write_text(POSTS, encoding="utf-8")
    return show(tmp_path / "posts.conllu")


def counts(tab, query):
    """The sentences and words that the page says it found, which must be those that it shows."""
    said, shown = tab.evaluate(
        """query => {
            const box = document.querySelector("#search");
            box.value = query;
            box.dispatchEvent(new Event("input", {bubbles: true}));
            const shown = ["article:not([hidden])", "g.found"];
            return [document.querySelector("#count").textContent,
                    shown.map(selector => document.querySelectorAll(selector).length)];
        }""",
        query,
    )
    numbers = re.match(r"(\d+) of \d+ sentences?(?: (\d+) word)?", said.replace(",", ""))
    assert [int(number or 0) for number in numbers.groups()] == shown, query
    return tuple(shown)


def searches_of(word):
    """For each field, a search that finds this word, and a test of any word for that search."""
    for field in ("form", "lemma", "upos", "xpos"):
        if word[field] not in (None, "_") and not re.search('["“”]', word[field]):
            yield f'{field}:"{word[field]}"', lambda w, f=field: w[f] == word[f]
    yield f"deprel:{word['deprel']}", lambda w: f"{w['deprel']}:".startswith(f"{word['deprel']}:")
    for field in ("feats", "misc"):
        for name, values in list((word[field] or {}).items())[:1]:
            if re.fullmatch(r"\w+", value := values.split(",")[0]):
                yield (
                    f"{field}:{name}={value}",
                    lambda w, f=field, n=name, v=value: v in (w[f] or {}).get(n, "").split(","),
                )
    for label, _ in (word["deps"] or [])[:1]:
        yield (
            f"deps:{label}",
            lambda w, a=label: any(f"{b}:".startswith(f"{a}:") for b, _ in w["deps"] or []),
        )


def searches_in(sentences, samples):
    """Searches, each with its test of a word and that word's head."""
    words = [(w, s[w["head"] - 1]) for s in sentences for w in s if w["head"]]
    for word, head in random.Random(0).sample(words, samples):
        for query, test in searches_of(word):
            yield query, lambda w, _, test=test: test(w)
        for query, test in searches_of(head):
            yield (
                f"upos:{word['upos']} & head_{query}",
                lambda w, h, tag=word["upos"], test=test: w["upos"] == tag and h and test(h),
            )
        if (bare := word["form"].lower()).isalpha():
            yield (
                bare.upper(),
                lambda w, _, b=bare: b in (w["form"].lower(), w["lemma"].lower(), w["token"]),
            )


def check_counts(tab, path, samples):
    sentences = []
    for tokens in conllu.parse(path.read_text("utf-8")):
        words = [t | {"token": None} for t in tokens if isinstance(t["id"], int)]
        for token in tokens.filter(id=lambda i: isinstance(i, tuple) and i[1] == "-"):
            for word in words[token["id"][0] - 1 : token["id"][2]]:
                word["token"] = token["form"].lower()
        sentences.append(words)
    searches = dict(searches_in(sentences, samples))
    for query, test in searches.items():
        hits = [sum(bool(test(w, w["head"] and s[w["head"] - 1])) for w in s) for s in sentences]
        assert counts(tab, query) == (sum(map(bool, hits)), sum(hits)), query
    return searches


def test_counts_equal_those_of_the_conllu(show):
    assert len(check_counts(show(TRAIN), TRAIN, 12)) > 50


def test_counts_equal_those_of_a_real_treebank(show, data):
    path = data / "treebanks/en_ewt_2.16/dev.conllu"
    tab = show(path)
    assert len(check_counts(tab, path, 2)) > 15
    ids = [s.metadata["sent_id"] for s in conllu.parse(path.read_text("utf-8"))]
    assert counts(tab, "id:email*") == (sum(name.startswith("email") for name in ids), 0)


def test_words_are_found_loosely_and_fields_exactly(posts):
    for query, expected in {
        "DIDN'T": (1, 2),
        "اشتريت": (1, 1),
        "strasse izmir": (1, 80),
        "at&t": (1, 1),
        "*": (1, 1),
        "gal*": (1, 1),
        "gal": (0, 0),
        "form:galaxy": (0, 0),
        "upos:propn&deprel:flat": (2, 2),
        "upos:PROPN deprel:aux": (1, 2),
        "upos:PROPN & deprel:aux": (0, 0),
        "deprel:obl": (1, 1),
        "deprel:odd": (0, 0),
        "deps:obl": (1, 1),
        "feats:Tense": (1, 1),
        "feats:Tense=Past|Mood=Ind": (1, 1),
        "year:2020": (1, 0),
        "year:2020* upos:VERB": (2, 2),
        '"first name":"Ida Berg"': (1, 0),
        "meta::form:letter": (1, 0),
        "id:shop": (2, 0),
        "id:shop-1": (1, 0),
        "language:ar": (1, 0),
        "mail": (0, 0),
        "lemma:": (3, 0),
        "([\\": (0, 0),
    }.items():
        assert counts(posts, query) == expected, query
    for query, advice in {"VBD": "Try xpos:VBD", "pos:X": "no field “pos”"}.items():
        posts.get_by_label("Search").fill(query)
        expect(posts.get_by_role("status")).to_contain_text(advice)


def test_hits_are_marked_and_brought_into_view(posts):
    posts.set_viewport_size({"width": 360, "height": 500})
    posts.get_by_label("Search").fill("lemma:not win")
    assert posts.locator("mark").all_text_contents() == ["didn’t", "win"]
    posts.get_by_label("Search").fill("izmir")
    assert posts.locator("mark").all_text_contents() == ["İzmir"]
    posts.get_by_label("Search").press("Enter")
    expect(posts.locator("g.found .word")).to_be_in_viewport()


def test_a_search_is_applied_after_back_and_if_it_was_typed_during_loading(posts):
    posts.get_by_label("Search").fill("win")
    posts.goto("about:blank")
    posts.go_back()
    expect(posts.get_by_role("status")).to_have_text("1 of 3 sentences, 1 word")
    posts.add_init_script(
        """new MutationObserver((_, observer) => {
            const box = document.querySelector("#search");
            if (box) [box.value] = ["upos:PROPN", observer.disconnect()];
        }).observe(document, {childList: true, subtree: true})"""
    )
    posts.goto(posts.url + "?again")
    expect(posts.get_by_role("status")).to_have_text("3 of 3 sentences, 4 words")


def test_labels_are_explained_by_mouse_touch_and_keyboard(posts):
    tip, first = posts.get_by_role("tooltip"), posts.locator("article").first
    expect(posts.get_by_text("A dashed red arc")).to_be_visible()
    first.locator("text", has_text="Tense=Past").hover()
    expect(tip).to_contain_text("in the past")
    posts.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    first.locator("text", has_text="nsubj").tap()
    expect(tip).to_contain_text("The subject")
    first.get_by_text("Table").press("Enter")
    assert first.locator("tbody tr").nth(1).locator("td").all_text_contents()[:5] == [
        "2", "did", "do", "AUX", "VBD"
    ]  # fmt: skip
    for meaning in ("Proper noun", "a singular name", "singular, one", "The subject"):
        posts.keyboard.press("Tab")
        expect(tip).to_contain_text(meaning)


def test_each_of_uds_tags_and_relations_has_an_explanation(posts):
    tags = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
    words = [word for sentence in conllu.parse(TRAIN.read_text("utf-8")) for word in sentence]
    labels = {("upos", tag) for tag in tags} | {("deprel", "nmod:new")}
    labels |= {(name, w[name]) for w in words for name in ("xpos", "deprel") if w[name]}
    labels |= {("feats", f"{k}={v}") for w in words for k, v in (w["feats"] or {}).items()}
    unexplained = "labels => labels.filter(([c, label]) => EXPLAINERS[c](label, '') === UNLISTED)"
    given = [list(pair) for pair in labels if pair[1] != "_"]
    assert posts.evaluate(unexplained, [*given, ["upos", "NEW"]]) == [["upos", "NEW"]]


def test_a_long_tree_fits_the_window_on_request_and_always_fits_the_paper(posts):
    def fits():
        return posts.locator("main svg").last.bounding_box()["width"] < posts.viewport_size["width"]

    assert not fits()
    posts.get_by_label("Fit trees").check()
    assert fits()
    posts.get_by_label("Fit trees").uncheck()
    posts.emulate_media(media="print")
    assert fits()


def test_the_language_gives_the_direction(posts):
    arabic = posts.locator("article").nth(1)
    assert [arabic.locator("p").get_attribute(name) for name in ("lang", "dir")] == ["ar", "rtl"]
    places = [word.bounding_box()["x"] for word in arabic.locator(".word").all()]
    assert places == sorted(places, reverse=True)


@pytest.mark.parametrize(
    ("text", "language", "direction"),
    [
        ("اشتريت Samsung Galaxy أمس", "", "rtl"),
        ("Samsung هاتف جيد", "", "rtl"),
        ("They say שלום", "", "ltr"),
        ("שלום means peace", "en", "ltr"),
        ("kitab jadid", "ar", "ltr"),
        ("2020 .", "he", "rtl"),
    ],
)
def test_direction(text, language, direction):
    assert direction_of(text.split(), language) == direction
