"""Other spellings, clitics and emoticons, with small made-up treebanks. All is model-labelled."""

import pickle

import pytest
import regex

from hierparse import Parser
from hierparse.annotation.annotator import Annotator
from hierparse.annotation.codecs.lemmas import LemmaRules
from hierparse.annotation.codecs.lemmas.examples import BORROWED
from hierparse.languages.catalogue import word_lists
from hierparse.languages.detection import Detector
from hierparse.text.tokens import Token
from hierparse.text.variants import VARIANTS
from hierparse.tokenization.corrections.corrected import CorrectedTokenizer
from hierparse.tokenization.known_words import KnownWords
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.written import WrittenSentence, WrittenToken
from hierparse.tokenization.usual_spelling import UsualSpelling
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.sentence import Sentence
from tests.support import train


def known_words(language, treebank):
    """The treebank is one sentence of `form`, `form/TAG` or `form=word+word`."""

    def token(entry):
        form, _, tag = entry.partition("/")
        form, _, words = form.partition("=")
        split = tuple(words.split("+")) if words else ()
        return WrittenToken(form, words=split, tags=(tag or "X",) * (len(split) or 1))

    its = Inventory.learn([WrittenSentence(list(map(token, treebank.split())))])
    function_words = its.function_words()
    return KnownWords(
        language, its.lexicon, (), function_words, tags=its.tags, multiword=its.expansions
    )


class Mock:
    """Splits at marks, expands the tokens that it is given, and notes what it was shown."""

    def __init__(self, expansions=None, ends=None):
        self._expansions, self._ends = expansions or {}, ends or {}

    def tokenize(self, texts):
        self.shown = texts
        return [list(map(self._token, regex.finditer(r"\w+|\S", text))) for text in texts]

    def _token(self, match):
        words = tuple(self._expansions.get(match[0], "").split())
        return Token(*match.span(), self._ends.get(match[0], 0.0), words)


def split(text, known=None, tokenizer=None):
    """The tokens, with `+` between the words of one and `|` after a sentence."""
    (tokens,) = CorrectedTokenizer(tokenizer or Mock(), known).tokenize([text])
    forms = ("+".join(token.words) or text[token.start : token.end] for token in tokens)
    return " ".join(f + " |" * (t.sentence_end > 0.5) for f, t in zip(forms, tokens, strict=True))


@pytest.mark.parametrize(
    ("language", "treebank", "written", "shown"),
    [
        ("de", "die in der Straße/NOUN", "DIE HUNDE IN DER STRASSE", "Die Hunde in der Straße"),
        ("en", "we saw and Oslo/PROPN", "WE SAW OSLO AND QXZ", "We saw Oslo and QXZ"),
        ("en", "it is Oslo/PROPN", "It is REALLY far", "It is really far"),
        ("en", "it is Oslo/PROPN", "It is QUXCORP or SWIFT", "It is QUXCORP or SWIFT"),
        ("en", "we saw Oslo/PROPN", "WE SAW WWW.A.ORG/AB", "We saw WWW.A.ORG/AB"),
        ("en", "we saw Oslo/PROPN", "we saw oslo", "we saw Oslo"),
        ("el", "το νερό Αθήνα/PROPN", "ΤΟ ΝΕΡΟ", "Το νερό"),
        ("tr", "bir su İzmir/PROPN", "BİR ILIK SU İZMİR", "Bir ılık su İzmir"),
        ("tr", "bir su İzmir/PROPN", "Ilık su", "ılık su"),
        ("tr", "bir su İzmir/PROPN", "Irak uzak", "Irak uzak"),
        ("sr", "ovo je Niš/PROPN", "Љубав и ЏЕП", "Ljubav i DŽEP"),
        ("sr", "ovo je Niš/PROPN", "ОВО ЈЕ НИШ", "Ovo je Niš"),
        ("zh", "我们 说", "他們 笑 著 說", "他们 笑 着 说"),
        ("zh", "我们 说", "什么 著 UNESCO", "什么 著 UNESCO"),
        ("ro", "și el", "Ţara şi marea", "Țara și marea"),
        ("fa", "کتاب", "يك كِتاب", "یک کتاب"),
        ("ar", "ولد", "قَرَأَ كِتَابًا جَمِيـــلٌ جداً َ", "قرأ كتابًا جميل جداً َ"),
        ("he", "ילד", "יֶלֶד קָטָן", "ילד קטן"),
    ],
)
def test_a_network_is_shown_the_usual_spelling(language, treebank, written, shown):
    forms = written.split()
    assert (UsualSpelling(known_words(language, treebank)).words(forms) or forms) == shown.split()


@pytest.mark.parametrize(
    ("language", "text"),
    [("sr", "ово је Ниш"), ("zh", "他們 說"), ("ro", "şi el"), ("he", "יֶלֶד"), ("en", "WE SAW IT")],
)
def test_a_spelling_stays_if_the_model_has_learned_it_or_shows_no_words(language, text):
    assert UsualSpelling(known_words(language, text)).words(text.split()) is None
    assert UsualSpelling(KnownWords(language)).words(text.split()) is None


@pytest.mark.parametrize(("details", "shown"), [("_", ()), (BORROWED, ["kuća"])])
def test_lemmas_show_what_a_network_has_learned_unless_they_are_borrowed(details, shown):
    lemmas = LemmaRules.learn("lemma", [f"кућа\tкућа\tNOUN\t{details}"], has_upos=True)
    annotator = Annotator([lemmas], known=known_words("sr", "ovo je"))
    assert annotator.in_usual_spelling(Sentence.from_words(["кућа"])).usual_forms == shown


@pytest.mark.parametrize(
    ("language", "written", "shown", "lemma", "expected"),
    [
        ("sr", "ЉУДИ", "ljudi", "čovek", "човек"),
        ("sr", "инјекције", "injekcije", "injekcija", "инјекција"),
        ("sr", "Њујорку", "Njujorku", "Njujork", "Њујорк"),
        ("sr", "GOOGLE", "Google", "Google", "Google"),
        ("zh", "裏面", "里面", "里面", "裏面"),
        ("ro", "ţării", "țării", "țară", "țară"),
        ("tr", "Izgaralı", "Izgaralı", "izgaralı", "ızgaralı"),
        ("tr", "izmir", "izmir", "Izmir", "İzmir"),
    ],
)
def test_a_lemma_is_in_the_users_script(language, written, shown, lemma, expected):
    assert UsualSpelling(KnownWords(language)).lemmas([lemma], [shown], [written]) == [expected]


def test_a_tokenizer_is_shown_the_usual_spelling_and_words_keep_the_users():
    german = known_words("de", "wir sind im=in+dem Haus/NOUN da")
    tokenizer = Mock({"im": "in dem", "Im": "In dem"})
    assert split("WIR SIND IM HAUS. DA", german, tokenizer) == "WIR SIND IN+DEM HAUS . DA"
    assert tokenizer.shown == ["Wir sind im Haus. Da"]
    assert split("wir sind da. im haus", german, tokenizer) == "wir sind da . in+dem haus"
    assert tokenizer.shown == ["Wir sind da. Im haus"]
    assert split("הַיֶּלֶד בָּא", known_words("he", "ילד"), Mock({"הילד": "ה ילד"})) == "הַ+יֶּלֶד בָּא"
    assert split("Њ, љуљ.", known_words("sr", "ovo")) == "Њ , љуљ ."


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Explícaselo y dime", "Explica+se+lo y di+me"),
        ("es", "vámonos a venderlos", "vamos+nos a vender+los"),
        ("es", "un pétalo de Carlos", "un pétalo de Carlos"),
        ("it", "Mandamelo e dimmi", "Manda+me+lo e di+mi"),
        ("it", "parlo di venderla a Carlo", "parlo di vender+la a Carlo"),
        ("gl", "díxolle", "dixo+lle"),
        ("pt", "dar-te-ia e comprá-lo", "daria+te e comprá+lo"),
        ("fr", "Montre-le-lui", "Montre -le -lui"),
        ("fr", "chante-t-elle un rendez-vous", "chante -t-elle un rendez-vous"),
    ],
)
def test_clitics_are_split_from_verbs_only(language, text, expected):
    known = known_words(language, "darse=dar+se un/DET -il")
    assert split(text, known, Mock({"parlo": "par lo", "Carlo": "Car lo"})) == expected


def test_clitics_stay_where_the_treebank_never_splits_them():
    assert split("quiero venderlos", known_words("es", "quiero darse")) == "quiero venderlos"


@pytest.mark.parametrize(
    "expected",
    [
        "gut :-) und :( oder ;) <3 ^_^ (^_^) :D :/ :'( :)))",
        "楽しい #週末旅行 #東京2020 #話題#",
    ],
)
def test_emoticons_and_hashtags_stay_whole(expected):
    assert split(expected) == expected


def test_what_only_looks_like_an_emoticon_is_left_alone():
    assert split("(so:) a:Dx x<3 gut:)") == "( so : ) a : Dx x < 3 gut :)"


def test_sentence_ends_go_by_the_usual_case_of_the_next_word():
    known = known_words("en", "we met in/ADP her/PRON and/CCONJ town")
    assert split("Big news In town we met", known) == "Big news | In town we met"
    assert split("We thank Her for it", known) == "We thank Her for it"
    assert split("Take vitamin D. Her aunt did", known) == "Take vitamin D . | Her aunt did"
    assert split("Take route D. Her aunt did", known) == "Take route D . | Her aunt did"
    doubting = Mock(ends={"met": 0.8})
    assert split("We met Quxley", known, doubting) == "We met Quxley"
    assert split("We met Town is far", known, doubting) == "We met | Town is far"


@pytest.mark.parametrize(
    "language, sentences",
    [
        ("en", ["Most of them lack vitamin D.", "Nurses noticed it."]),
        ("en", ["It ended World War I.", "Millions had died."]),
        ("en", ["We met John D. Barnes there."]),
        ("en", ["They rejected the plan J. Smith had proposed."]),
        ("en", ["After the Second World War J. Smith left."]),
        ("fr", ["Il manque de vitamine D.", "Marie le sait."]),
    ],
)
def test_a_letter_that_is_no_initial_ends_its_sentence(language, sentences):
    parsed = Parser.load(language=language).parse_text(" ".join(sentences))
    assert [tokens.metadata["text"] for tokens in parsed] == sentences


def test_ordinals_and_endings_after_colons_stay_in_their_word():
    assert split("Bu 5. kez", known_words("tr", "2. kez"), Mock(ends={".": 0.9})) == "Bu 5. kez"
    assert split("Se on YK:ssa", known_words("fi", "on")) == "Se on YK:ssa"


def test_serbian_is_detected_in_cyrillic():
    text = "Људи су седели у парку, а деца су се играла."
    assert Detector(word_lists()).detect(text) == "sr"


def test_english_in_capitals_gets_the_usual_analysis():
    parser, text = Parser.load(), "The children didn't find Peter in London. They went home."

    def analysis(sentences):
        words = (word for tokens in sentences for word in tokens if isinstance(word["id"], int))
        return [(w["form"].lower(), w["lemma"], w["upos"], w["head"]) for w in words]

    shouted = parser.parse_text(text.upper())
    assert analysis(shouted) == analysis(parser.parse_text(text))
    assert all(word["form"] == word["form"].upper() for tokens in shouted for word in tokens)


@pytest.fixture(scope="module")
def serbian(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serbian")
    columns = {
        "lemma": ["čovek", "čitati", "knjiga", "."],
        "upos": ["NOUN", "VERB", "NOUN", "PUNCT"],
        "head": ["2", "0", "2", "2"],
        "deprel": ["nsubj", "root", "obj", "punct"],
    }
    comments = ["# text = Ljudi čitaju knjige."]
    sentence = Sentence.from_words(["Ljudi", "čitaju", "knjige", "."], columns, comments)
    write_treebank([sentence] * 20, path := folder / "treebank.conllu")
    return train("default.jsonnet", folder / "run", TRAIN_PATH=path, DEV_PATH=path)


def test_an_archive_reads_cyrillic_and_leaves_given_lemmas_alone(serbian, tmp_path):
    words = ["Људи", "читају", "књиге", "."]
    parser = Parser.load(serbian, language="sr")
    (parsed,) = parser.parse([words])
    assert [word["form"] for word in parsed] == words
    (latin,) = parser.parse([["Ljudi", "čitaju", "knjige", "."]])
    for word, usual in zip(parsed, latin, strict=True):
        assert word["lemma"] == VARIANTS["sr"].back(usual["lemma"])
        assert (word["upos"], word["head"]) == (usual["upos"], usual["head"])
    assert pickle.loads(pickle.dumps(parser)).parse([words]) == [parsed]
    (tmp_path / "lexicon").write_text("читају књиге\tread\n", "utf-8")
    listing = Parser.load(serbian, language="sr", lexicon=tmp_path / "lexicon")
    assert listing.parse_text("Људи читају књиге.")[0][1]["lemma"] == "read"
