import io
import random

import conllu as conllu_package
import pytest

from hierparse import Parser
from hierparse.commands import main
from hierparse.errors import InputError
from hierparse.evaluation.checks import check
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import DEV, TRAIN, read

STANDARD = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
PARSEME = [*STANDARD, "PARSEME:MWE"]
SHUFFLED = "FORM DEMO:NE HEAD ID UPOS DEPREL MISC LEMMA XPOS FEATS".split()


def as_plus(text, names):
    """The same sentences in these columns. Each extra cell is made from its row's ID and FORM."""
    lines = [f"# global.columns = {' '.join(names)}"]
    for line in text.split("\n"):
        if line[:1].isdigit():
            cells = dict(zip(STANDARD, line.split("\t"), strict=True))
            line = "\t".join(cells.get(n, f"{cells['ID']}: é|{cells['FORM']}") for n in names)
        lines.append(line)
    return "\n".join(lines)


def save(path, names, source=DEV):
    path.write_text(as_plus(source.read_text(), names))
    return path


def parse(path, capsys, *options):
    assert main(["parse", str(path), *options]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("seed", range(10))
def test_any_columns_in_any_order_are_read_by_name_and_written_back(seed, tmp_path):
    generator = random.Random(seed)
    names = ["ID", "FORM", *generator.sample([*STANDARD[2:], "A:B", "C:D"], seed)]
    generator.shuffle(names)
    sentences = list(read_treebank(save(tmp_path / "in", names, TRAIN)))
    for found, plain in zip(sentences, read_treebank(TRAIN), strict=True):
        for name in STANDARD:
            expected = plain.column(name.lower()) if name in names else ["_"] * len(plain)
            assert found.column(name.lower()) == expected
    write_treebank(sentences, tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == (tmp_path / "in").read_bytes()


@pytest.mark.parametrize("names", [PARSEME, SHUFFLED])
@pytest.mark.parametrize("options", [[], ["--confidence", "--k-best", "2"]])
def test_parsing_equals_that_of_the_plain_file(names, options, tmp_path, capsys):
    expected = as_plus(parse(DEV, capsys, *options), names)
    assert parse(save(tmp_path / "in.cupt", names), capsys, *options) == expected


@pytest.mark.parametrize("options", [[], ["--confidence"]])
def test_columns_that_the_file_lacks_are_added(options, tmp_path, capsys):
    names = ["ID", "FORM", "DEMO:NE", "UPOS"]
    added = ["LEMMA", "XPOS", "FEATS", "HEAD", "DEPREL", *(["MISC"] if options else [])]
    bare = tmp_path / "bare.conllu"
    sentences = read_treebank(DEV)
    write_treebank(
        [s.with_columns(dict.fromkeys(["lemma", "misc"], "_" * len(s))) for s in sentences], bare
    )
    expected = as_plus(parse(bare, capsys, *options), names + added)
    assert parse(save(tmp_path / "in", names), capsys, *options) == expected


def test_scores_and_checks_equal_those_of_the_plain_file(tmp_path, capsys):
    predicted = tmp_path / "predicted"
    predicted.write_text(parse(DEV, capsys))
    gold = save(tmp_path / "gold", SHUFFLED)
    results = []
    for pair in [(DEV, predicted), (gold, save(tmp_path / "plus", PARSEME, predicted))]:
        assert main(["evaluate", *map(str, pair)]) == 0
        results.append(capsys.readouterr().out)
    assert results[0] == results[1]
    assert check([gold])["attributes"] == check([DEV])["attributes"]
    assert not check([gold])["faults"]


def test_the_header_comes_first_and_once_whatever_the_order(tmp_path):
    sentences = list(read_treebank(save(tmp_path / "in", PARSEME)))[::-1]
    write_treebank(sentences, tmp_path / "out")
    text = (tmp_path / "out").read_text()
    assert text.count("global.columns") == 1
    found = conllu_package.parse_incr(io.StringIO(text))
    assert [tokens[0]["parseme:mwe"] for tokens in found] == [s.extras[0][0] for s in sentences]


def test_files_with_different_columns_can_share_an_output(tmp_path):
    paths = [DEV, save(tmp_path / "a", SHUFFLED), DEV, save(tmp_path / "b", PARSEME)]
    sentences = [sentence for path in paths for sentence in read_treebank(path)]
    write_treebank(sentences, tmp_path / "out")
    found = read_treebank(tmp_path / "out")
    assert [(s.rows, s.extras) for s in found] == [(s.rows, s.extras) for s in sentences]


def test_token_lists_keep_their_extra_columns(tmp_path):
    given = conllu_package.parse(as_plus(DEV.read_text(), ["ID", "DEMO:NE", "FORM"]))
    text = "".join(tokens.serialize() for tokens in Parser.load().parse(given))
    for old, new in zip(given, conllu_package.parse(text), strict=True):
        assert [token["demo:ne"] for token in new] == [token["demo:ne"] for token in old]
        assert [token["head"] for token in new].count(0) == 1


def test_a_first_column_of_forms_may_hold_a_hash():
    (found,) = read("# global.columns = FORM ID\n# text = # a\n#\t1\na\t2\n")
    assert found.column("form") == ["#", "a"]


def test_two_columns_are_id_and_form(tmp_path, capsys):
    (tmp_path / "two").write_text("1\tOwls\n2\thunt\n3\t.\n\n1\tGo\n")
    found = conllu_package.parse(parse(tmp_path / "two", capsys))
    assert found == Parser.load().parse([["Owls", "hunt", "."], ["Go"]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# global.columns = ID UPOS\n1\tX\n", "1: .*must name ID and FORM"),
        ("# global.columns = ID FORM A:B A:B\n", "1: .*names A:B twice"),
        ("# global.columns = ID FORM A:B\n1\ta\n", "2: expected 3 tab-separated columns, found 2"),
        ("# global.columns = ID A:B FORM\n1\t\ta\n", "2: the A:B column is empty"),
        ("1\ta" + "\t_" * 9, "1: expected 10 .* found 11; .*global.columns"),
        ("1\ta" + "\t_" * 8 + "\n\n1\tcut", "3: expected 10 tab-separated columns, found 2"),
        ("Owls\tNOUN\n", "1: expected 10"),
        ("0\ta\n1\tb\n", "1: expected the ID 1"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=f"text:{message}"):
        read(text)
