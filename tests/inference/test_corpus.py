import gzip
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hierparse import Parser
from hierparse.commands import main
from hierparse.inference.corpus import parse_corpus
from hierparse.treebank.sentence import Sentence
from tests.support import DEV, TRAIN, conllu


@pytest.fixture
def parse(joint_export, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: main(["parse", "-m", str(joint_export), *map(str, arguments)])


def test_each_file_gets_what_it_would_get_alone(parse):
    Path("in/sub").mkdir(parents=True)
    Path("in/a.conllu.gz").write_bytes(gzip.compress(DEV.read_bytes()))
    Path("in/empty.txt").touch()
    Path("in/sub/a.txt").write_text("Dogs bark. Cats don't.")
    Path("in/.DS_Store").write_bytes(b"\0")
    # The second run finds the first one's results among its input.
    assert parse("in", "--output-dir", "in/out") == parse("in", "--output-dir", "in/out") == 0
    pairs = {"a.conllu.gz": "a.conllu", "empty.txt": "empty.conllu", "sub/a.txt": "sub/a.conllu"}
    assert len(list(Path("in/out").rglob("*.conllu"))) == len(pairs)
    for source, target in pairs.items():
        assert parse(f"in/{source}", "-o", "alone") == 0
        among_others = re.sub("= sub[/:]", "= ", Path("in/out", target).read_text())
        assert among_others == Path("alone").read_text()


def test_a_killed_run_neither_loses_nor_repeats_a_sentence(parse, joint_export):
    Path("a.conllu").write_bytes(DEV.read_bytes())
    Path("b.conllu").write_bytes(TRAIN.read_bytes() * 150)
    script = (
        "import sys; from hierparse.commands import main\n"
        "from hierparse.inference import resumable\n"
        "resumable._SECONDS_BETWEEN_RECORDS = 0; main(sys.argv[1:])"
    )
    arguments = ["parse", "-m", joint_export, "?.conllu", "--output-dir", "out"]
    with subprocess.Popen([sys.executable, "-c", script, *arguments]) as process:
        while process.poll() is None and not (Path("out/a.conllu").exists() and big_parts()):
            time.sleep(0.005)
        process.kill()
    (part,) = big_parts()
    with part.open("ab") as stream:
        stream.write(b"1\ta line that the kill cut o")

    parser, parsed = Parser.load(joint_export), []

    def annotate(sentences, on_fault):
        return parser.annotate((parsed.append(s) or s for s in sentences), on_fault)

    parse_corpus(annotate, [joint_export], ["?.conllu"], "out")
    assert {s.source[-8:] for s in parsed if isinstance(s, Sentence)} == {"b.conllu"}
    assert len(parsed) < 30 * 150
    assert parse(TRAIN, "-o", "once") == 0
    assert Path("out/b.conllu").read_bytes() == Path("once").read_bytes() * 150


def big_parts():
    return [path for path in Path("out").rglob("[!.]*.part") if path.stat().st_size > 400_000]


BAD = "# sent_id = bad\n1\tonly two columns\n\n"


def test_a_bad_sentence_stops_the_run_until_it_is_mended(parse, capsys):
    Path("a.conllu").write_text(conllu("1 Dogs"))
    Path("b.conllu").write_text(conllu("1 Cats") + BAD)
    assert parse("?.conllu", "--output-dir", "out") == 1
    assert "b.conllu:4: expected 10" in capsys.readouterr().err
    assert Path("out/a.conllu").exists() and not Path("out/b.conllu").exists()
    Path("b.conllu").write_text(conllu("1 Owls") + conllu("1 Cats"))
    assert parse("?.conllu", "--output-dir", "out") == parse("b.conllu", "-o", "alone") == 0
    assert Path("out/b.conllu").read_text() == Path("alone").read_text()


def test_keep_going_logs_a_bad_sentence_and_passes_it_through(parse, capsys):
    Path("a.conllu").write_text(conllu("1 Cats") + BAD + conllu("1 Cats"))
    Path("b.txt").write_text("Dogs\n\n" + "a" * 20_001)
    assert (
        parse(
            "a.conllu",
            "b.txt",
            "--output-dir",
            "out",
            "--keep-going",
            "--tokenizer=rules",
            "--language=en",
        )
        == 3
    )
    first, second = capsys.readouterr().err.splitlines()
    assert "a.conllu:4: expected 10" in first and "b.txt:3: word 1 is over" in second
    before, after = Path("out/a.conllu").read_text().split(BAD)
    assert before == after and "\troot\t" in after
    assert Path("out/b.conllu").read_text().endswith(conllu("1 " + "a" * 20_001))


def test_nothing_is_overwritten_or_mixed(parse, capsys):
    for name in ("a.txt", "a.txt.gz", "b.txt", "out/b.conllu"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("Dogs")
    assert parse("a.txt", "--output-dir", "out") == 0
    refusals = {
        "is not the result of": ["b.txt"],
        "another model or other options": ["a.txt", "--language", "de"],
        "no input other than the results": ["out/a.conllu"],
        "only local files": [],
    }
    for message, arguments in refusals.items():
        assert parse(*arguments, "--output-dir", "out") == 1
        assert message in capsys.readouterr().err
    assert Path("out/b.conllu").read_text() == "Dogs"
