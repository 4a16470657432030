import bz2
import gzip
import lzma
import random

import conllu as conllu_package
import pytest

from hierparse.errors import InputError
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import TRAIN, assert_valid, conllu, read

AWKWARD = (
    "# newdoc\n# sent_id = a=b = c\n#no space\n"
    + conllu(
        "1-2 du", "1 de", "1.1 gap _ _ _ _ _ _ 1:dep", "2 le", "3 #", "4 _", "5 a\u00a0b\u2028c"
    )
    + "1\t12  500\t_\tNUM\t_\t_\t0\troot\t0\troot\n\n"
)
SAVED_AS = {
    "clean": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf16_big_endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank_lines": lambda text: ("\n" + text.replace("\n\n", "\n \t\n\n\n")).encode(),
    "no_final_newline": lambda text: text.rstrip("\n").encode(),
    "trailing_tabs": lambda text: text.replace("\n", "\t\t\n").encode(),
    "joined_boms": lambda text: text.replace("\n\n", "\n\n\ufeff").encode(),
    "gz": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode("utf-8-sig"), 5),
}


def round_trip(path, tmp_path):
    write_treebank(read_treebank(path), tmp_path / "out.conllu")
    return (tmp_path / "out.conllu").read_bytes()


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_saved_equals_the_clean_one(way, tmp_path):
    (tmp_path / "in").write_bytes(SAVED_AS[way](AWKWARD))
    assert round_trip(tmp_path / "in", tmp_path) == AWKWARD.encode()


def test_random_forms_survive(tmp_path):
    generator = random.Random(0)
    alphabet = "a_#=|- \x0b\x0c\x1c\x85\u2028\u3000é語😀"
    forms = ["".join(generator.choices(alphabet, k=generator.randint(1, 4))) for _ in range(500)]
    text = "".join(f"1\t{form}" + "\t_" * 8 + "\n\n" for form in forms)
    (tmp_path / "in").write_bytes(text.encode())
    assert [s.column("form") for s in read_treebank(tmp_path / "in")] == [[f] for f in forms]
    assert round_trip(tmp_path / "in", tmp_path) == text.encode()


def test_real_files_survive_byte_for_byte(data, tmp_path):
    paths = [*data.glob("treebanks/*/*.conllu"), *data.glob("conllu-valid/*.conllu")]
    assert paths
    for path in paths:
        assert round_trip(path, tmp_path) == path.read_bytes(), path


def test_token_lists_equal_those_of_the_conllu_package():
    expected = conllu_package.parse(TRAIN.read_text())
    assert [sentence.to_token_list() for sentence in read_treebank(TRAIN)] == expected


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (conllu("1 a", "2 café").encode("latin-1"), 2, "not UTF-8"),
        (conllu("1 a").encode("utf-16-le"), 1, "not UTF-8"),
        (b"# c\n1\ta\t_\n", 2, "10 tab-separated columns, found 3"),
        (b"1 a _ _ _ _ _ _ _ _\n", 1, "separated by spaces"),
        (conllu("1 a  X").encode(), 1, "LEMMA column is empty"),
        (conllu("1 a", "3 b").encode(), 2, "expected the ID 2"),
        (conllu("1 a", "1 b").encode(), 2, "blank line missing"),
        (conllu("1 a", "# c", "2 b").encode(), 2, "comment inside"),
        (conllu("1-2 ab", "1 a").encode(), 2, "ends before word 2"),
        (conllu("1 a", "3.1 b").encode(), 2, "expected the ID 2"),
        (conllu("1 a").encode() + b"# sent_id = 2\n", 3, "no sentence"),
        (gzip.compress(conllu("1 a").encode())[:-12], 1, "cut off"),
        (conllu(*(f"{n} a" for n in range(1, 2002))).encode(), 2001, "limit of 2,000 words"),
        (conllu("1 " + "a" * 20_001).encode(), 1, "limit of 20,000 characters"),
        (b"a" * 1_000_001, 1, "limit of 1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "-",
)
def test_a_fault_is_named_with_its_line(content, line, cause, tmp_path):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad:{line}: .*{cause}"):
        list(read_treebank(tmp_path / "bad"))


def test_a_failed_write_keeps_the_earlier_file(tmp_path):
    (tmp_path / "bad").write_text(conllu("1 a") + "broken\n")
    (tmp_path / "out").write_text("earlier")
    with pytest.raises(InputError):
        write_treebank(read_treebank(tmp_path / "bad"), tmp_path / "out")
    assert (tmp_path / "out").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad", "out"]


def test_a_compressed_file_can_replace_itself(tmp_path):
    path = tmp_path / "file.conllu.gz"
    path.write_bytes(gzip.compress(AWKWARD.encode()))
    write_treebank(read_treebank(path), path)
    assert gzip.decompress(path.read_bytes()) == AWKWARD.encode()


def test_a_new_tree_leaves_an_enhanced_graph_valid(tmp_path):
    (old,) = read(
        conllu(
            "# sent_id = 1",
            "# text = Ann ran Bo",
            "1 Ann _ X _ _ 2 nsubj 2:nsubj",
            "2 ran _ X _ _ 0 root 0:root",
            "3 Bo _ X _ _ 2 conj 3.1:nsubj",
            "3.1 ran _ X _ _ _ _ 2:conj",
        )
    )
    new = old.with_columns({"head": ["0", "3", "1"], "deprel": ["root", "dep", "obj"]})
    assert [row[8] for row in new.rows] == ["0:root", "3:dep", "1:obj", "2:conj"]
    assert old.column("head") == ["2", "0", "2"]
    write_treebank([new], tmp_path / "new.conllu")
    assert_valid(tmp_path / "new.conllu")


def test_a_new_tree_keeps_the_last_columns_of_conll_x():
    (old,) = read(conllu("1 Go _ V V _ 0 ROOT 0 ROOT"))
    assert old.with_columns({"head": ["0"], "deprel": ["x"]}).rows[0][8:] == ("0", "ROOT")
