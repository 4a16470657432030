"""Lemmas of words that a treebank has and lacks, whatever the network's scores.

The examples that are written out here are model-labelled.
"""

import lzma
import random

import numpy as np
import simplemma

from benchmarks.languages.lemmas import lemma_codec
from hierparse.annotation.codecs import codec_from_settings
from hierparse.annotation.codecs.lemmas import LemmaRules
from hierparse.annotation.codecs.lemmas.edits import Edit, EditIndex
from hierparse.annotation.codecs.lemmas.examples import BORROWED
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


def test_endings_that_pile_up_come_off_a_known_lemma():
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


def test_an_edit_adds_letters_only_to_words_that_end_like_its_teachers():
    codec = taught("VERB ken/kennen ren/rennen win/winnen begin/beginnen")
    assert lemmas(codec, "VERB verzin") == "verzinnen"
    assert lemmas(codec, "VERB vraag", noise=50).lower().count("nen") == 0


def test_a_word_of_the_dictionary_gets_no_lemma_that_the_dictionary_lacks():
    codec = taught("NOUN dates/date notes/note votes/vote athletes/athlete").for_language("en")
    assert set(lemmas(codec, "NOUN diabetes", noise=50).lower().split("|")) == {"diabetes"}


def test_a_known_lemma_that_begins_alike_does_not_beat_the_dictionary():
    verbs = "VERB bateu/bater viveu/viver bebeu/beber começou/começar falou/falar andou/andar"
    assert lemmas(taught(verbs).for_language("pt"), "VERB comeu") == "comer"


def test_a_short_lemma_does_not_swallow_a_long_word():
    codec = taught("NOUN cats/cat dogs/dog hens/hen di")
    assert "di" not in lemmas(codec, "NOUN diagrams", noise=50).split("|")


def test_an_ending_after_a_mark_comes_off_though_it_is_new():
    codec = taught("PROPN YK:n/YK USA:ssa/USA BBC:lle/BBC Oslo Turku")
    assert lemmas(codec, "PROPN EU:hun") == "EU"


def test_a_japanese_adjective_gets_its_dictionary_form():
    codec = taught("ADJ 高かっ/高い 暑かっ/暑い 早かっ/早い 静か")
    assert lemmas(codec, "ADJ 寒かっ") == "寒い"


def test_a_new_korean_compound_is_split_into_known_morphemes():
    compounds = "학교생활에/학교+생활+에 시골마을에/시골+마을+에 3층에/3+층+에"
    codec = taught(f"NOUN 집에/집+에 학교에/학교+에 물에/물+에 {compounds}")
    assert lemmas(codec, "NOUN 시골학교에 12층에") == "시골+학교+에 12+층+에"


def test_features_tell_lemmas_apart_whether_or_not_xpos_is_there():
    given = [sentence("lay", upos="VERB", xpos=xpos, feats="Tense=Past") for xpos in ("_", "V")]
    for xpos in ("_", "V"):
        labels = [f"lay\tlay\tVERB\t{xpos} Tense=Pres", f"lay\tlie\tVERB\t{xpos} Tense=Past"]
        codec = LemmaRules.learn("lemma", labels, True)
        assert codec.decode(np.zeros((2, 1, len(codec))), given) == [["lie"], ["lie"]]


def test_borrowed_examples_teach_new_endings_and_overrule_no_known_word():
    borrowed = ["amaste\tamar", "miraste\tmirar", "tomaste\ttomar", "fue\tir"]
    labels = [*taught("VERB habla/hablar compra/comprar fue/ser").labels]
    labels += [f"{pair}\tVERB\t{BORROWED}" for pair in borrowed]
    codec = LemmaRules.learn("lemma", labels, True)
    assert lemmas(codec, "VERB compraste fue") == "comprar ser"


def test_a_codec_that_was_stored_with_weights_of_earlier_clues_still_chooses():
    earlier = {"cuts": [], "weights": {"": {"edit_by_ending": 1.0, "is_taught": -1.4}}}
    stored = taught("VERB ama/amare porta/portare loda/lodare").to_settings() | earlier
    assert lemmas(codec_from_settings(stored), "VERB canta") == "cantare"


def test_a_bundled_language_keeps_its_edits_and_borrows_only_what_agrees(tmp_path):
    files = {
        "xx": conllu("1 fietsen neerfietsen VERB _ _ 0 root", "2 neer neer ADP _ _ 1 compound:prt")
        + conllu("1 huizen huis NOUN _ _ 0 root", "2 sluit sluiten VERB _ _ 1 dep"),
        "xx_other": conllu("1 huizen huizen NOUN _ _ 0 root", "2 muizen muiz NOUN _ _ 1 dep"),
    }
    for name, text in files.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "train.conllu").write_text(text)
    (tmp_path / "inflections").mkdir()
    (tmp_path / "inflections/xx.tsv.xz").write_bytes(lzma.compress(b"sluiten\tsloot\tV;PST\n"))
    trained = LemmaRules.for_training("lemma", ["cats\tcat\tNOUN\t_ _", "dogs\tdog\tNOUN\t_ _"])
    codec = lemma_codec("xx", trained, tmp_path, tmp_path)
    assert codec.score_names() == trained.score_names()
    assert lemmas(codec, "VERB fietsen sloot") == "fietsen sluiten"
    assert lemmas(codec, "NOUN muizen") != "muiz"
