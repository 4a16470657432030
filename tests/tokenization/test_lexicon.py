import pickle

import pytest
import spacy

from hierparse import Parser
from hierparse.commands import main
from hierparse.errors import HierparseError, InputError
from hierparse.reading.lexicons import read_lexicon
from hierparse.tokenization.lexicon import Lexicon
from hierparse.treebank.conll import read_treebank

LINES = [
    "Wham!\tWham\tPROPN",
    "",
    "ad hoc\t_\tADJ",
    "approx.\tapproximately",
    "can",
    "o’er\t\tADP",
    "*NSYNC*",
]
TEXT = "We saw Wham! On an ad\nhoc stage, approx. Ten can't sing o'er *NSYNC*."


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.tsv").write_text("\n".join(LINES), "utf-8")
    return tmp_path / "mine.tsv"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_is_the_same_lexicon(path, encoding):
    saved = path.with_name("saved.tsv")
    saved.write_bytes("".join(f"{line} \t\r\n" for line in LINES).encode(encoding))
    assert read_lexicon(saved).digest() == read_lexicon(path).digest()


@pytest.mark.parametrize(
    "text",
    [
        "Wham!,wham!,PROPN\nad hoc,_,ADJ\ncan,,",
        'Form;Lemma;UPOS\n"Wham!";"wham!";propn\n"ad hoc";;adj\n"can"',
        "upos, word, lemma\nPROPN, Wham!, wham!\nADJ, ad hoc\n, can",
        "Wham! wham! PROPN\nad hoc _ ADJ\ncan",
        'Wham!    wham!  PROPN\n"ad hoc" ADJ\ncan',
        '"Wham!"\twham!\tPROPN\nad hoc\tADJ\ncan',
    ],
)
def test_a_table_in_any_dialect_is_the_same_lexicon(text, path):
    path.write_text(text)
    entries = {"Wham!": {"lemma": "wham!", "upos": "PROPN"}, "ad hoc": {"upos": "ADJ"}, "can": {}}
    assert read_lexicon(path).digest() == Lexicon(entries).digest()


@pytest.mark.parametrize(
    "forms",
    [
        ["Washington, D.C.", "Twitter, X", "ad hoc"],
        ["1,000", "2,000"],
        ["N,N-dimethylformamide"],
        ["TL;DR", ";_;", ";)"],
        ["Malcolm X", '5" disk', "word"],
    ],
)
def test_a_form_may_hold_a_delimiter(forms, path):
    path.write_text("\n".join(forms))
    assert read_lexicon(path).digest() == Lexicon({form: {} for form in forms}).digest()


@pytest.mark.parametrize("delimiter", ",;")
def test_a_spreadsheet_may_have_few_lemmas(delimiter, tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        "ad hoc,\nNew York,NA\nWham!,wham".replace(",", delimiter)
    )
    entries = {"ad hoc": {}, "New York": {}, "Wham!": {"lemma": "wham"}}
    assert read_lexicon(path).digest() == Lexicon(entries).digest()


def test_values_are_found_in_the_plain_view(path):
    lexicon = pickle.loads(pickle.dumps(read_lexicon(path)))
    forms = ["Wham！", "o'er", "wham!", "can"]
    assert lexicon.values(forms, "lemma") == ["Wham", None, None, None]
    assert lexicon.values(forms, "upos") == ["PROPN", "ADP", None, None]


def test_the_longest_whole_form_is_found():
    lexicon, text = Lexicon({"a b": {}, "a b c": {}, "c d": {}, "猫咪": {}}), "a b c d, a bc 小猫咪"
    assert [text[start:end] for start, end in lexicon.spans(text)] == ["a b c", "猫咪"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a\tb\tNOUN\tc", "has 4 columns"),
        ("\tb", "has no form"),
        ("a\tNOUN\tb", "'b' is not a UPOS"),
        ("New York PROPN", "spaces do not show where the form ends"),
        ("x\tz", "gives this form the lemma 'y'"),
    ],
)
def test_a_bad_line_is_named(path, line, cause):
    path.write_text(f"x\ty\n{line}\n")
    with pytest.raises(InputError, match=f"mine.tsv:2: .*{cause}"):
        Parser.load(lexicon=path)


@pytest.mark.parametrize("tokenizer", ["model", "rules"])
def test_its_forms_stay_whole_and_end_no_sentence(path, tokenizer):
    (sentence,) = Parser.load(lexicon=path).parse_text(TEXT, tokenizer=tokenizer)
    forms = {token["form"] for token in sentence}
    assert forms >= {"Wham!", "ad hoc", "approx.", "ca", "n't", "o'er", "*NSYNC*"}


def test_its_forms_get_their_values(path):
    parser = Parser.load(lexicon=path)
    for (sentence,) in parser.parse_text(TEXT), parser.parse([["Wham!", "ad hoc", "approx."]]):
        words = {token["form"]: token for token in sentence}
        assert (words["Wham!"]["lemma"], words["Wham!"]["upos"]) == ("Wham", "PROPN")
        assert (words["ad hoc"]["upos"], words["approx."]["lemma"]) == ("ADJ", "approximately")
    with pytest.raises(HierparseError, match="give it to Parser.load"):
        parser.parse_text(TEXT, lexicon=path)


@pytest.mark.parametrize("command", ["parse", "select -n 1", "parse --workers 1"])
def test_commands_take_it(path, command, monkeypatch):
    monkeypatch.chdir(path.parent)
    path.with_name("in.txt").write_text(TEXT)
    assert main(f"{command} in.txt --lexicon mine.tsv -o out".split()) == 0
    (sentence,) = read_treebank("out")
    assert sentence.column("lemma")[sentence.column("form").index("approx.")] == "approximately"
    assert main(f"{command} in.txt --lexicon mine.tsv -o mine.tsv".split()) != 0


def test_an_output_folder_keeps_to_one_lexicon(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    path.with_name("in.txt").write_text(TEXT)
    command = "parse in.txt --output-dir out --lexicon mine.tsv".split()
    assert main(command) == main(command) == 0
    assert main(command[:-2]) != 0
    path.write_text("other")
    assert main(command) != 0


def test_a_saved_spacy_pipeline_keeps_it(path):
    nlp = spacy.blank("en")
    nlp.add_pipe("hierparse", config={"tokens": "model", "lexicon": str(path)})
    nlp.to_disk(path.parent / "saved")
    path.unlink()
    assert "ad hoc" in [token.text for token in spacy.load(path.parent / "saved")("An ad hoc plan")]
