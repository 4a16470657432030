"""Enhanced graphs. The trees and their graphs in this file are model-labelled."""

import json
import random
from pathlib import Path

import networkx
import pytest
from udtools import udeval
from udtools.data import Data

from hierparse import Parser
from hierparse.annotation.enhanced import with_enhanced_graph
from hierparse.commands import main
from hierparse.evaluation.scores import evaluate
from hierparse.languages.catalogue import CASE_LABELS
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import Sentence
from tests.support import assert_valid

TEXT = """The woman who found the keys wanted to leave, but stayed in the house.
We don't read or write letters to friends and relatives because of the cost.
"""
# Each word is FORM/HEAD/DEPREL/DEPS, and FEATS if they matter.
GRAPHS = [
    """en: Ann/4/nsubj/4:nsubj|6:nsubj and/3/cc/3:cc Bo/1/conj/1:conj:and|4:nsubj|6:nsubj
    read/0/root/0:root or/6/cc/6:cc write/4/conj/4:conj:or books/4/obj/4:obj|6:obj""",
    """en: She/2/nsubj/2:nsubj asked/0/root/0:root us/2/obj/2:obj|5:nsubj:xsubj|7:nsubj:xsubj
    to/5/mark/5:mark try/2/xcomp/2:xcomp to/7/mark/7:mark sing/5/xcomp/5:xcomp""",
    """en: He/2/nsubj/2:nsubj|5:nsubj:pass ran/0/root/0:root and/5/cc/5:cc was/5/aux:pass/5:aux:pass
    caught/2/conj/2:conj:and""",
    """en: houses/0/root/0:root|5:obl:in in/3/case/3:case which/5/obl/1:ref/PronType=Rel
    we/5/nsubj/5:nsubj live/1/acl:relcl/1:acl:relcl""",
    """en: Left/0/root/0:root because/4/case/4:case of/2/fixed/2:fixed rain/1/obl/1:obl:because_of
    and/7/cc/7:cc for/7/case/7:case fun/4/conj/1:obl:for|4:conj:and""",
    "cs: Spí/0/root/0:root v/3/case/3:case domě/1/obl/1:obl:v:loc/Case=Loc",
    "de: Schläft/0/root/0:root in/3/case/3:case Bonn/1/obl/1:obl/Case=Dat",
    """es: Ana/2/nsubj/2:nsubj canta/0/root/0:root/Person=3 y/4/cc/4:cc
    bailamos/2/conj/2:conj/Person=1""",
]


@pytest.mark.parametrize("graph", GRAPHS)
def test_the_guidelines(graph):
    language, words = graph.split(": ", 1)
    cells = [[*word.split("/"), "_"][:5] for word in words.split()]
    forms, heads, relations, deps, feats = map(list, zip(*cells, strict=True))
    upos = ["VERB" if "Person" in its else "X" for its in feats]
    tree = {"head": heads, "deprel": relations, "feats": feats, "upos": upos}
    assert with_enhanced_graph(Sentence.from_words(forms, tree), language).column("deps") == deps


def test_any_tree_gives_a_valid_connected_graph(tmp_path):
    rng, sentences = random.Random(0), []
    relations = "nsubj obj xcomp conj conj acl acl:relcl advcl:relcl case cc obl aux:pass".split()
    for number in range(500):
        order = rng.sample(range(1, 9), 8)
        heads = {word: rng.choice(order[:k] or [0]) for k, word in enumerate(order)}
        columns = {
            "upos": ["X"] * 8,
            "head": [str(heads[word]) for word in range(1, 9)],
            "deprel": [rng.choice(relations) if heads[w] else "root" for w in range(1, 9)],
            "feats": rng.choices(["_", "PronType=Rel"], k=8),
        }
        forms = rng.choices(["in", "and"], k=8)
        comments = [f"# sent_id = {number}", f"# text = {' '.join(forms)}"]
        sentences.append(with_enhanced_graph(Sentence.from_words(forms, columns, comments), "en"))
        arcs = [(h, word["id"]) for word in sentences[-1].to_token_list() for _, h in word["deps"]]
        assert len(networkx.descendants(networkx.DiGraph(arcs), 0)) == 8
    write_treebank(sentences, tmp_path / "out.conllu")
    assert_valid(tmp_path / "out.conllu")


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT)
    for line in ("-o basic.conllu", "--enhanced -o enhanced.conllu"):
        assert main(f"parse a.txt {line}".split()) == 0
    return Path("enhanced.conllu").read_text()


def test_convert_gives_the_graphs_of_parse(parsed):
    assert ":ref\t" in parsed and ":obl:in" in parsed and ":nsubj:xsubj" in parsed
    assert main("convert basic.conllu --enhanced -o out.conllu".split()) == 0
    assert Path("out.conllu").read_text() == parsed


def test_convert_replaces_empty_nodes_and_kept_annotation_does_not(parsed):
    node = "\n1.1\tx" + "\t_" * 6 + "\t2:dep\t_\n2\twoman"
    Path("gapped.conllu").write_text(gapped := parsed.replace("\n2\twoman", node))
    assert main("convert gapped.conllu --enhanced --language en -o out.conllu".split()) == 0
    assert main("parse gapped.conllu --enhanced --keep-annotation -o kept.conllu".split()) == 0
    assert (Path("out.conllu").read_text(), Path("kept.conllu").read_text()) == (parsed, gapped)


def test_an_output_folder_does_not_mix_basic_and_enhanced_output(parsed):
    assert main("parse a.txt --output-dir out".split()) == 0
    assert main("parse a.txt --output-dir out --enhanced".split()) == 1


def test_elas_is_that_of_udeval(parsed, capsys):
    given = [line.replace("don't", "do n't").split() for line in TEXT.splitlines()]
    words = [Sentence.from_words(forms) for forms in given]  # with other tokens than the model's
    write_treebank(Parser.load().annotate(words, enhanced=True), "other.conllu")
    expected = udeval.evaluate(*map(udeval.load_conllu_file, ["enhanced.conllu", "other.conllu"]))
    assert main("evaluate enhanced.conllu other.conllu --json".split()) == 0
    found = json.loads(capsys.readouterr().out)["ELAS"]
    assert 0 < found == pytest.approx(100 * expected["ELAS"].f1) and found < 100
    assert "ELAS" not in evaluate(
        *(list(read_treebank(f"{n}.conllu")) for n in ("enhanced", "basic"))
    )


def test_the_validator_knows_every_relation_with_a_marker():
    for language, relations in json.loads(CASE_LABELS.read_bytes()).items():
        labels = {f"{name}:{marker}" for name, its in relations.items() for marker in its.split()}
        assert labels and labels <= Data().get_edeprel_for_language(language)
