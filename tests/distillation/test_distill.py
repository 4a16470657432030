"""`hierparse distill`, with tiny teachers and a student that hardly trains."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from udtools import udeval

import hierparse
from hierparse import Parser
from hierparse.annotation.agreement import Agreement
from hierparse.annotation.annotator import Annotator
from hierparse.annotation.lessons import lessons_beside
from hierparse.commands import main
from hierparse.distillation import sample
from hierparse.distillation.teacher import Teacher
from hierparse.errors import HierparseError
from hierparse.training import Progress
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.running_text import running_text
from hierparse.treebank.sentence import Sentence
from tests.multilingual.conftest import archive, export, treebanks  # noqa: F401
from tests.support import DEV, STORED, TRAIN, conllu, edited, record_of

BRIEF = json.dumps(
    {
        "trainer.num_epochs": 1,
        "trainer.tokenizer.data_loader.max_passes": 1,
        "vocabulary.min_count": {},
        "model.encoder.hidden_dim": 8,
        "model.tagger.encoder.hidden_dim": 8,
    }
)
PERSONAL = "Write to qwxzy.vbnm@plkjh.org or to @zzqqkk today.\n\nAsk @zzqqkk about the cat.\n\n"


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "text.txt"
    sentences = [*read_treebank(TRAIN), *read_treebank(DEV)]
    path.write_text(PERSONAL + "\n".join(running_text([sentence]) for sentence in sentences))
    return path


@pytest.fixture(scope="module")
def distilled(text, tmp_path_factory):
    """A student of the English model, with the folder that it was made in."""
    folder = tmp_path_factory.mktemp("student")
    options = {"teacher": "english", "overrides": BRIEF, "work_dir": folder / "work"}
    return folder, hierparse.distill(text, folder / "student.hierparse", **options)


def test_the_student_takes_over_its_teachers_record(distilled):
    student, teacher = record_of(distilled[0] / "student.hierparse"), record_of("english")
    assert student.labels == teacher.labels
    assert Agreement(**student.agreement) == Agreement(**teacher.agreement)
    own, taught = (Annotator.from_record(record).codecs["lemma"] for record in (student, teacher))
    assert own == taught
    assert (student.about["language"], student.about["licence"]) == ("en", "CC BY-SA 4.0")
    assert student.about["teachers"][0]["note"] == teacher.about["note"]
    assert student.tokenizer["graph"] != teacher.tokenizer["graph"] and student.int8


def test_the_agreement_is_udevals_on_sentences_that_were_held_out(distilled, tmp_path):
    folder, comparison = distilled
    held_out = folder / "work/held_out.conllu"
    parser = Parser.load(folder / "student.hierparse")
    write_treebank(parser.annotate(read_treebank(held_out)), parsed := tmp_path / "out.conllu")
    official = udeval.evaluate(*(udeval.load_conllu_file(str(p)) for p in (held_out, parsed)))
    assert comparison.agreement.keys() == {"UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS"}
    for metric, score in comparison.agreement.items():
        assert score == pytest.approx(100 * official[metric].f1, abs=0.01)
    texts = (
        {tuple(sentence.column("form")) for sentence in read_treebank(path)}
        for path in (held_out, folder / "work/silver/*.conllu")
    )
    assert next(texts).isdisjoint(next(texts))


def test_the_lessons_are_the_teachers_choices(distilled):
    path = distilled[0] / "work/silver/0000.conllu"
    sentences, lessons = list(read_treebank(path)), np.load(lessons_beside(path))
    labels = record_of("english").labels | {"head": list(map(str, range(100)))}
    for column in ("head", "deprel", "upos"):
        chosen = [value for sentence in sentences for value in sentence.column(column)]
        likeliest = np.array(labels[column])[lessons[column]["ids"][:, 0]]
        assert np.mean(likeliest == chosen) > 0.95  # the tree and the agreement overrule a few
        np.testing.assert_allclose(lessons[column]["shares"].sum(1), 1, atol=0.01)


def test_no_address_or_handle_is_in_the_model(distilled):
    assert "zzqqkk" in "".join(p.read_text() for p in distilled[0].rglob("*.conllu"))
    with zipfile.ZipFile(distilled[0] / "student.hierparse") as members:
        record = members.read("model.json").decode()
    assert "write" in record and not any(part in record for part in ("qwxz", "plkjh", "zqqk"))
    assert str(distilled[0]) not in record


def test_a_sentence_whose_address_is_split_is_left_out(tmp_path):
    rows = ["# text = Ask qwxzy@plkjh.org", "1 Ask", "2 qwxzy", "3 @", "4 plkjh.org"]
    whole = ["# text = Ask @bob.", "1 Ask", "2 @bob", "3 ."]
    path = tmp_path / "in.conllu"
    path.write_text(conllu(*rows) + conllu(*whole) + TRAIN.read_text() * 2)
    chosen = sample.Sample.of(read_treebank(path), max_words=10**6)
    assert "qwxzy" not in chosen.held_out.conllu + chosen.parts[0].conllu
    assert chosen.words + chosen.held_out.words == 3 + sum(map(len, read_treebank(TRAIN)))


def test_words_without_their_spacing_leave_the_student_its_teachers_tokenizer(tmp_path):
    bare = (Sentence.from_words(sentence.column("form")) for sentence in read_treebank(TRAIN))
    write_treebank(bare, words := tmp_path / "words.conllu")
    hierparse.distill(words, tmp_path / "student", teacher="english", overrides=BRIEF)
    (sentence,) = Parser.load(tmp_path / "student").parse_text("Dogs (big ones) bark.")
    assert [word["form"] for word in sentence] == "Dogs ( big ones ) bark .".split()
    assert record_of(tmp_path / "student").words == record_of("english").words


def test_a_killed_run_goes_on_and_then_tidies_up(
    text, joint_archive, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(sample, "_PART_WORDS", 100)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    written, annotate = [], Teacher.annotate

    def killed_once(teacher, sentences, projection, output):
        written.append(output.name)
        if len(written) == 3:
            raise KeyboardInterrupt
        annotate(teacher, sentences, projection, output)

    monkeypatch.setattr(Teacher, "annotate", killed_once)
    output = tmp_path / "student.hierparse"
    options = ["-o", str(output), "-m", str(joint_archive), "--overrides", BRIEF]
    assert main(["distill", str(text), *options]) == 130 and not output.exists()
    assert main(["distill", str(TRAIN), *options]) == 1
    assert "begun with other text or another teacher" in capsys.readouterr().err
    assert main(["distill", str(text), *options]) == 0
    assert written.count("0000.conllu") == 1 and written.count("0001.conllu") == 2
    assert "Agreement with the teacher on" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == [output] and Parser.load(output).parse_text("Dogs bark.")


def test_a_language_without_a_treebank_and_a_treebank_that_adds_a_column(
    text,
    export,  # noqa: F811
    tmp_path,
    caplog,
):
    treebank = edited(TRAIN, tmp_path / "train.conllu", xpos="NEW")
    output = tmp_path / "hu.hierparse"
    hierparse.distill(
        [text], output, "Hungarian", teacher=export, treebank=treebank, overrides=BRIEF
    )
    assert "About 1,000,000 words would do" in caplog.text
    ((word, *_),) = Parser.load(output).parse([["kutyák", "ugatnak"]])
    assert word["xpos"] == "NEW" and word["lemma"] and record_of(output).about["language"] == "hu"


def test_a_later_run_takes_more_time_or_a_corrected_treebank(text, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(sample, "_PART_WORDS", 100)
    work, student, treebank = tmp_path / "work", tmp_path / "student", tmp_path / "train.conllu"
    options = {"teacher": "english", "overrides": BRIEF, "work_dir": work, "treebank": treebank}
    edited(TRAIN, treebank, xpos="OLD")
    hierparse.distill(text, student, minutes=0.002, **options)
    assert len(list(work.glob("silver/*.conllu"))) == 1 and "had time for only" in caplog.text
    scheduler = json.loads((work / "run/config.json").read_text())["trainer"]
    assert scheduler["learning_rate_scheduler"]["minutes"] == pytest.approx(0.002 / 4)
    hierparse.distill(text, student, **options)
    assert len(list(work.glob("silver/*.conllu"))) > 1
    edited(TRAIN, treebank, xpos="NEW")
    hierparse.distill(text, student, **options)
    assert record_of(student).labels["xpos"][-1] == "NEW"


def test_a_run_that_is_interrupted_in_training_goes_on_training(text, tmp_path, monkeypatch):
    """The work lies among the texts, and is not read as one of them."""
    (tmp_path / "text.txt").write_bytes(text.read_bytes())
    epochs, on_epoch = [], Progress.on_epoch

    def killed_once(callback, trainer, **arguments):
        epochs.append(arguments["epoch"])
        if len(epochs) == 2:
            raise KeyboardInterrupt
        on_epoch(callback, trainer, **arguments)

    monkeypatch.setattr(Progress, "on_epoch", killed_once)
    overrides = json.dumps(json.loads(BRIEF) | {"trainer.num_epochs": 3})
    command = ["distill", str(tmp_path), "-o", str(tmp_path / "out"), "-m", "english"]
    assert [main([*command, "--overrides", overrides]) for _ in range(2)] == [130, 0]
    assert epochs == [0, 1, 1, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minutes": 0}, "must be a positive number"),
        ({"treebank": "gone.conllu"}, "gone.conllu: no such file"),
        ({"teacher": STORED / "tokenizer.tar.gz"}, "a teacher must be a parser"),
        ({"language": "de,fr"}, "this model is of English"),
        ({"language": "auto"}, "a student has one language"),
        ({"work_dir": "."}, "it holds other files"),
        ({"output": "mine.txt"}, "this is an input and would be lost"),
        ({"inputs": "short.txt"}, "the text has 1 distinct sentence"),
        ({"overrides": '{"model.arc_dimm": 3}'}, "arc_dimm"),
    ],
)
def test_a_fault_is_named(options, message, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.txt").write_bytes(text.read_bytes())
    Path("short.txt").write_text("Dogs bark. " * 50)
    with pytest.raises(HierparseError, match=message):
        hierparse.distill(**{"inputs": "mine.txt", "output": "out", "teacher": "english"} | options)
    assert Path("mine.txt").read_bytes() == text.read_bytes() and not Path("out").exists()
