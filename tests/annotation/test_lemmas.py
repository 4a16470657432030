"""Lemmas of words that a treebank has and lacks, whatever the network's scores."""

import random

import numpy as np
import simplemma

from hierparse.annotation.codecs.lemmas import LemmaRules
from hierparse.annotation.codecs.lemmas.edits import Edit, EditIndex
from hierparse.annotation.codecs.lemmas.scored_edits import ANY_OTHER
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence
from tests.annotation.test_codecs import learn, round_trip
from tests.support import conllu, read, sentence


def taught(*lines):
    """Each line has a tag, and then words as `form/lemma`, or as a form that is its own lemma."""
    sentences = []
    for line in lines:
        upos, *words = line.split()
        forms, lemmas = ([w.split("/")[end] for w in words] for end in (0, -1))
        tags = " ".join([upos] * len(words))
        sentences.append(sentence(" ".join(forms), lemma=" ".join(lemmas), upos=tags))
    return learn("lemma_rules", "lemma", sentences)


def lemmas(codec, line, noise=0):
    """Every lemma that each word gets, over random scores of this size."""
    upos, *forms = line.split()
    words = sentence(" ".join(forms), upos=" ".join([upos] * len(forms)))
    scores = np.random.default_rng(0).normal(0, noise, (40, len(forms), len(codec)))
    found = zip(*codec.decode(scores, [words] * 40), strict=True)
    return " ".join("|".join(sorted(set(of_word))) for of_word in found)


def test_an_edit_makes_its_lemma_and_is_found_for_its_word():
    generator = random.Random(0)
    for _ in range(3000):
        word, lemma = ("".join(generator.choices("abc+", k=generator.randint(1, 7))) for _ in "12")
        edit = Edit.between(word, lemma)
        assert edit.apply(word) == lemma
        assert list(EditIndex([edit]).fitting(word)) == [edit]


def test_a_known_word_gets_the_lemma_of_its_tag():
    codec = taught("VERB leaves/leave hid/hide did/do", "NOUN leaves/leaf cats/cat")
    assert lemmas(codec, "VERB leaves hid", noise=50) == "leave hide"
    assert lemmas(codec, "NOUN leaves", noise=50) == "leaf"


def test_an_edit_carries_over_only_from_three_lemmas():
    codec = taught("VERB ama/amare porta/portare loda/lodare did/do rid/ro dis/this")
    assert lemmas(codec, "VERB canta") == "cantare"
    assert "ho" not in lemmas(codec, "VERB hid", noise=50).split("|")
    assert "thug" not in lemmas(codec, "VERB dug", noise=50).lower().split("|")


def test_typos_and_split_words_teach_nothing():
    typos = [f"{k} {s}e {s}ing VERB _ Typo=Yes 0 root" for k, s in enumerate(["ab", "cd", "ef"], 1)]
    split = ["1 Ann ann.lee@example.org PROPN _ _ 0 root", "2 .lee@example.org _ X _ _ 1 goeswith"]
    broken = ["1 may maybe ADV _ _ 0 root", "2 be _ X _ _ 1 goeswith"]
    codec = learn("lemma_rules", "lemma", read(conllu(*typos) + conllu(*split) + conllu(*broken)))
    assert lemmas(codec, "VERB abe") == "abing"
    assert set(lemmas(codec, "VERB ghe", noise=50).lower().split("|")) == {"ghe"}
    assert lemmas(codec, "ADV may") == "may"
    assert "@" not in str(codec.to_settings())


def test_an_edit_and_a_casing_carry_over_to_unseen_words():
    codec = taught(
        "PROPN Parisban/Paris Bonnban/Bonn Rigaban/Riga Oslo",
        "NOUN Kertben/kert Tereben/tere Vízben/víz",
        "VERB gelaufen/laufen gesehen/sehen gegeben/geben",
    )
    assert lemmas(codec, "PROPN McCoyban İzmirban") == "McCoy İzmir"
    assert lemmas(codec, "NOUN Rétben") == "rét"
    assert lemmas(codec, "VERB gefahren") == "fahren"


def test_a_stem_changes_inside():
    codec = taught("NOUN gäste/gast städte/stadt hände/hand kräfte/kraft")
    assert lemmas(codec, "NOUN wände") == "wand"


def test_a_rare_edit_carries_over_if_two_common_ones_make_it():
    codec = taught("NOUN alk/al elk/el olk/ol anban/an enban/en onban/on ilkban/il ház")
    assert lemmas(codec, "NOUN házkban") == "ház"


def test_marks_and_letters_that_lemmas_lack_are_learned():
    stems = [f"{a}v{b}" for a in "aeio" for b in "aeio"]
    assert (
        lemmas(taught(" ".join(["X", *(f"{s}/{s.replace('v', 'u')}" for s in stems)])), "X vivus")
        == "uiuus"
    )
    stressed = [f"{a}о\u0301{b}ы/{a}о{b}а" for a in "дзкл" for b in "бвгм"]
    assert lemmas(taught(" ".join(["NOUN", *stressed])), "NOUN кварти\u0301ры") == "квартира"


def test_a_dictionary_offers_lemmas_and_knows_words():
    codec = taught("VERB walked/walk talked/talk jumped/jump baked/bake liked/like saved/save")
    words = "VERB dug sneezed murmured"
    assert lemmas(codec.for_language("en"), words) == "dig sneeze murmur"
    assert lemmas(codec.for_language("Klingon"), words) == lemmas(codec, words)


def test_no_scores_change_the_value_of_an_unseen_number():
    codec = taught(" ".join(["NUM 07/7 09/9 02/2", *(f"{n},000/{n}000" for n in range(11, 31))]))
    assert codec.respellings == {}
    assert lemmas(codec, "NUM 45,000 0.5 07") == "45000 0.5 7"
    assert lemmas(codec, "NUM 0.5 05", noise=50) == "0.5 05"


def test_no_scores_give_an_empty_or_placeholder_lemma_or_change_an_address():
    codec, generator = taught("X dogs/dog as/a xs/x x_s/x is/be xq/UNKNOWN b/_"), random.Random(0)
    addresses = ["https://Example.org/Dogs", "Ann@example.dogs", "@Dogs", "o" * 10_000 + "s"]
    forms = ["".join(generator.choices("sSx_ia İ", k=generator.randint(1, 3))) for _ in range(500)]
    forms = [*addresses, *(form for form in forms if form == form.strip() != "_"), "axq"]
    scores = 100 * np.random.default_rng(0).normal(size=(1, len(forms), len(codec)))
    (found,) = codec.decode(scores, [sentence("a").from_words(forms)])
    assert found[:4] == addresses
    assert all(lemma == lemma.strip() not in ("", "_") for lemma in found)
    assert not any("unknown" in lemma.lower() for lemma in found)


def test_fine_tuning_keeps_the_lemmas_that_format_2_stored_without_tags():
    codec = LemmaRules.learn("lemma", ["went\tgo", "saw\tsaw", "saw\tsee\tVERB\t_ _"], True)
    assert lemmas(codec, "VERB went saw", noise=50) == "go see"


def test_the_network_chooses_between_the_lemmas_of_one_word_and_tag():
    gold = [sentence("'s 's", lemma="be have", upos="AUX AUX")]
    assert round_trip(learn("lemma_rules", "lemma", gold), gold) == [["be", "have"]]


def test_given_real_tags_it_beats_its_dictionary_without_a_network(data):
    train, dev = (
        list(read_treebank(data / f"languages/ru/{split}.conllu.xz"))[:2000]
        for split in ("train", "dev")
    )
    codec = learn("lemma_rules", "lemma", train).for_language("ru")
    found = codec.decode(np.zeros((len(dev), max(map(len, dev)), len(codec))), dev)
    forms, gold = (np.array([v for s in dev for v in s.column(c)]) for c in ("form", "lemma"))
    peer = [simplemma.lemmatize(form, "ru", low_memory=True) for form in forms.tolist()]
    assert np.mean(sum(found, []) == gold) > np.mean(peer == gold)


def test_a_word_of_another_tag_takes_the_more_specific_known_lemma():
    plurals = "NOUN wolves/wolf shelves/shelf elves/elf cats/cat doves/dove hives/hive"
    codec = taught(f"{plurals} calf calve serf serve", "VERB calves/calve")
    assert lemmas(codec, "NOUN calves") == "calf"


def test_a_quotation_mark_keeps_its_shape_where_the_treebanks_lemmas_do():
    rules = LemmaRules.learn("lemma", [f'"\t{mark}\tPUNCT\t_ _' for mark in '"«»'], True)
    sentence = Sentence.from_words(["«", "»"], {"upos": ["PUNCT", "PUNCT"]})
    assert rules.decode(np.zeros((1, 2, len(rules))), [sentence]) == [["«", "»"]]


def test_korean_endings_carry_over_within_a_syllable():
    codec = taught("VERB 간/가+ㄴ 온/오+ㄴ 본/보+ㄴ", "NOUN 집에/집+에 학교에/학교+에 물에/물+에")
    assert lemmas(codec, "VERB 준") == "주+ㄴ"
    assert lemmas(codec, "NOUN 도서관에") == "도서관+에"


def test_a_codec_for_training_has_targets_for_words_that_it_never_saw():
    codec = LemmaRules.for_training("lemma", ["cats\tcat\tNOUN\t_ _", "dogs\tdog\tNOUN\t_ _"])
    edits, casings = codec.targets([sentence("hats kinder mice", lemma="hat Kinder mouse")])
    places = np.take_along_axis(edits.options[0, :, 0], edits.gold[0], -1)[:, 0]
    assert [codec.score_names()[place] for place in places] == [Edit(suffix="s"), Edit(), ANY_OTHER]
    assert casings.gold.ravel().tolist() == [0, 2, 0]
