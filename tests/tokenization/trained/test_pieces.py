"""The parts of the trained tokenizer that need no network."""

import json
from dataclasses import asdict, replace
from random import Random

import numpy as np
import pytest

from hierparse.text.plain_view import PlainView
from hierparse.text.tokens import Token
from hierparse.text.typography import plain
from hierparse.tokenization.trained.augmentation import augment, find_inner_stops
from hierparse.tokenization.trained.characters import code_points, fold
from hierparse.tokenization.trained.expansion import KEEP, Expander, apply_edits, find_edits
from hierparse.tokenization.trained.features import (
    Featuriser,
    LookupTable,
    Substrings,
    feature_sizes,
)
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.written import (
    WrittenSentence,
    WrittenToken,
    as_written,
    has_spacing,
    lay_out,
)
from hierparse.treebank.conll import read_treebank
from tests.support import TRAIN, conllu, read


def random_string(random, alphabet, longest):
    return "".join(random.choices(alphabet, k=random.randint(1, longest)))


def test_the_running_text_is_that_of_the_text_comments():
    sentences = list(read_treebank(TRAIN))
    texts = [sentence.to_token_list().metadata["text"] for sentence in sentences]
    assert lay_out(as_written(sentences))[0] == " ".join(texts)


def test_spacing_may_come_from_the_text_comment_alone():
    rows = ["1-2 can't", "1 ca", "2 n't", "2.1 do", "3 go", "4 ."]
    assert not has_spacing(read(conllu(*rows)))
    sentences = read(conllu("# newpar", "# text = can't go.", *rows) * 2)
    assert has_spacing(sentences)
    text, placed = lay_out(as_written(sentences))
    assert text == "can't go.\ncan't go."
    assert placed[0].token.words == ("ca", "n't")


def test_variants_of_punctuation_fold_to_plain_ones():
    assert fold(plain("“İt’s” «Ａ７»。？，…։")) == '"it\'s" "a0".?,....'


def test_a_table_finds_what_a_dictionary_finds():
    random = Random(0)
    numbers = {random_string(random, "ab\0😀", 5): random.randint(1, 99) for _ in range(200)}
    text = "".join(random.choices("ab\0😀", k=100))
    spans = [(start, end) for end in range(101) for start in range(end)]
    hashes = Substrings(code_points(text)).hashes(*np.array(spans).T)
    found = LookupTable(list(numbers), numbers.values())[hashes]
    assert found.tolist() == [numbers.get(text[start:end], 0) for start, end in spans]


def test_edits_rebuild_any_words():
    random = Random(0)
    for _ in range(2000):
        form = random_string(random, "abcé", 6)
        words = tuple(random_string(random, "abcé_", 4) for _ in range(random.randint(2, 4)))
        assert apply_edits(form, find_edits(form, words)) == words


@pytest.mark.parametrize(
    ("seen", "words", "form", "expected"),
    [
        ("au", "à le", "Au", "À le"),
        ("Du", "De le", "du", "de le"),
        ("its", "it s", "ITS", "IT S"),
        ("nel", "in il", "Nel", "In il"),
    ],
)
def test_edits_follow_the_case_of_the_token(seen, words, form, expected):
    assert apply_edits(form, find_edits(seen, tuple(words.split()))) == tuple(expected.split())


def test_edits_never_make_an_empty_word():
    assert apply_edits("ab", [KEEP, KEEP + "\t"]) == ()
    assert apply_edits("abc", [KEEP + "\t", "\t", KEEP]) == ("a", "c")


def test_only_an_edit_of_many_tokens_rewrites_an_unseen_one():
    expansions = {f"b{stem}": ("b", "h_", stem) for stem in ["ka", "lo", "mi", "nu", "pe"]}
    expansions["du"] = ("de", "le")
    tokens = [WrittenToken(f, True, words, ("X",) * len(words)) for f, words in expansions.items()]
    inventory = Inventory.learn([WrittenSentence(tokens)])

    def expanded_like(form, seen):
        edits = [inventory.edits.index(edit) for edit in find_edits(seen, expansions[seen])]
        return Expander(inventory.edits, inventory.expansions).words(
            form, np.eye(len(inventory.edits))[edits]
        )

    assert expanded_like("bzo", "bka") == ("b", "h_", "zo")
    assert expanded_like("du", "du") == ("de", "le")
    assert expanded_like("tu", "du") == ()


def test_training_sees_the_plain_view():
    rows = ["# text = “can’t”…", "1 “", "2-3 can’t", "2 ca", "3 n’t", "4 ”", "5 …"]
    text, placed = lay_out(as_written(read(conllu(*rows))))
    assert (text, placed[1].token.words) == ('"can\'t"...', ("ca", "n't"))


def test_a_stored_inventory_is_found_in_the_plain_view():
    stored = Inventory(
        ["a", "´", "—"], ["a´"], ["´"], [], {"l´": 4}, [KEEP], {"d´a": [[0] * 3]}, []
    )
    inventory = Inventory.from_settings(asdict(stored))
    assert (inventory.characters, inventory.bigrams) == (["a", "'", "-"], ["a'"])
    assert (inventory.lexicon, list(inventory.expansions)) == ({"l'": 4}, ["d'a"])


def test_no_address_or_handle_is_stored():
    forms = ["Ask", "zelda@qux.org", "@yorick", "https://a.org/~xavier", "at", "@", "noon"]
    split_handle = [WrittenToken("@", space_after=False), WrittenToken("wanda")]
    sentences = [WrittenSentence([*map(WrittenToken, forms), *split_handle])] * 5
    learned = Inventory.learn(sentences)
    old = replace(learned, runs=["zelda", *learned.runs], lexicon={"zelda@qux.org": 4, "noon": 4})
    cleaned = Inventory.from_settings(asdict(old))
    for inventory in learned, learned.extended(sentences), cleaned:
        stored = json.dumps(asdict(inventory))
        assert not any(name in stored for name in ("zelda", "qux", "yorick", "xavier", "wanda"))
        assert "noon" in inventory.lexicon
    assert cleaned.runs.index("noon") == old.runs.index("noon")


def test_rewritten_words_keep_the_users_characters():
    view = PlainView("dell’ uo\xadmo")
    tokens = view.restore([Token(0, 5, 0.0, ("di", "l'")), Token(6, 10)])
    assert tokens == [Token(0, 5, 0.0, ("di", "l’")), Token(6, 11)]


def test_features_stay_inside_their_tables():
    sentences = as_written(read_treebank(TRAIN))
    inventory = Inventory.learn(sentences)
    for text in "a", lay_out(sentences)[0] + " 😀 語 \ud800":
        features = Featuriser(inventory)(text)
        assert len(features) == len(text)
        assert (features.max(0) < list(feature_sizes(inventory).values())).all()


def test_augmentation_keeps_tokens_in_their_places():
    initial = [WrittenToken(form) for form in ["Ask", "J.", "Doe", "now"]]
    sentences = [*as_written(read_treebank(TRAIN)), WrittenSentence(initial)]
    sentences.append(WrittenSentence([WrittenToken(".")]))
    inner_stops = find_inner_stops(sentences)
    assert initial[1:3] in inner_stops
    for seed in range(100):
        text, placed = lay_out(augment(sentences, inner_stops, Random(seed)))
        assert all(text[end - len(token.form) : end] == token.form for token, end, _ in placed)
        assert sum(ends_sentence for _, _, ends_sentence in placed) == len(sentences)
