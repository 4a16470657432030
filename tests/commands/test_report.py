import json
import re
from html.parser import HTMLParser

import pytest

from hierparse.commands import main
from hierparse.treebank.conll import write_treebank
from tests.support import DEV, TRAIN, run, sentence

TEXTS = ["<script>alert(1)</script>", "&amp;", "$x$", "$\\nonsense{$", "漢字", "كتاب"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.drawn = set(), [], set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        if self.lasttag == "text":
            self.drawn.add(data)


def test_treebank_text_stays_text(tmp_path):
    words, tags, relations = (" ".join(kind + t for t in TEXTS) for kind in ("", "tag", "rel"))
    gold = sentence(words, upos=tags, head="0 1 1 1 1 1", deprel=relations)
    # The last word is split, so that the predicted words are drawn too.
    split = [*TEXTS[:-1], TEXTS[-1][:2], TEXTS[-1][2:]]
    wrong = sentence(" ".join(split), upos="X " * 7, head="0 1 2 3 4 5 6")
    paths = [str(tmp_path / name) for name in ("gold<b>.conllu", "wrong.conllu", "report.html")]
    write_treebank([gold], paths[0])
    write_treebank([wrong], paths[1])
    names = ["--names", "_<i>$a$", "&b"]
    assert (
        main(["report", *paths[:2], paths[0], "--train", str(TRAIN), "-o", paths[2], *names]) == 0
    )
    page = Page(tmp_path / "report.html")
    assert not page.tags & {"script", "b", "i", "link"}
    assert all(link.startswith("#") for link in page.links)
    # Only the legends of the plots draw the systems' names.
    assert page.drawn >= {kind + t for kind in ("", "tag", "rel") for t in TEXTS} | {*names[1:]}
    assert page.drawn >= set(split)


def test_an_arabic_tree_runs_from_the_right(tmp_path):
    words, paths = "اشتريت Samsung Galaxy أمس", [tmp_path / n for n in ("gold", "wrong", "r.html")]
    for path, heads in zip(paths, ("0 1 2 1", "0 1 1 3"), strict=False):
        write_treebank([sentence(words, head=heads, deprel="root obj flat obl")], path)
    assert main(list(map(str, ["report", *paths[:2], "--train", TRAIN, "-o", paths[2]]))) == 0
    drawn = re.findall(r'class="word" x="(.*?)".*?>(.*?)<', paths[2].read_text("utf-8"))
    assert [word for _, word in sorted(drawn, key=lambda p: -float(p[0]))] == words.split()


def test_it_loads_neither_torch_nor_allennlp(tmp_path):
    commands = [
        ["report", DEV, DEV, "--train", TRAIN, "-o", tmp_path / "report.html"],
        ["check", TRAIN],
        ["evaluate", DEV, DEV],
        ["correlate", *["--treebank", "name", TRAIN, DEV, DEV, DEV] * 3, "-o", tmp_path / "r.png"],
    ]
    script = (
        "import json, sys; from hierparse.commands import main\n"
        "assert not any(map(main, json.loads(sys.argv[1])))\n"
        "sys.exit(sorted({'torch', 'allennlp'} & set(sys.modules)) or 0)"
    )
    run("python", "-c", script, json.dumps(commands, default=str))


def test_json_with_a_corpus(tmp_path, capsys):
    gold, corpus = tmp_path / "gold.conllu", tmp_path / "raw.txt"
    write_treebank([sentence("the gnu yak", upos="DET NOUN NOUN")], gold)
    corpus.write_text("a gnu\n")
    arguments = ["report", gold, gold, "--train", TRAIN, "--lm-corpus", corpus, "--json"]
    assert main(list(map(str, arguments))) == 0
    words = json.loads(capsys.readouterr().out)["words"]
    assert (words["known"], words["unknown_in_lm"], words["unknown_not_in_lm"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "say where the report goes"), (["-o", "GOLD"], "this is an input and would be lost")],
)
def test_refusals(tmp_path, capsys, options, message):
    gold = tmp_path / "gold.conllu"
    gold.write_bytes(DEV.read_bytes())
    options = [str(gold) if option == "GOLD" else option for option in options]
    assert main(["report", str(gold), str(DEV), "--train", str(TRAIN), *options]) == 1
    assert message in capsys.readouterr().err
    assert gold.read_bytes() == DEV.read_bytes()
