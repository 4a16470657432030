"""Makes the bundled small models with `hierparse distill`, and scores them.

    python -m benchmarks.students DATA distill bundle -- en de fr

First run `python -m benchmarks.languages DATA gather`, and check release 0.3 out in runs/release.
`distill` goes on where it was stopped.
"""

import csv
import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import hierparse
from benchmarks.fiction import HELD_OUT_LINES
from benchmarks.languages import TREEBANKS
from benchmarks.languages.bundling import round_stored_weights
from benchmarks.languages.scoring import write_language_list
from benchmarks.raw_text import official_scores, score_from_text, score_from_words
from benchmarks.records import RESULTS, RUNS, commit, hardware, save_result
from benchmarks.speed.texts import FICTION, WIKIPEDIA
from hierparse import files
from hierparse.annotation.annotator import with_description
from hierparse.files.model_archive import ARCHIVE
from hierparse.inference.archives import export_archive
from hierparse.inference.model_file import open_model
from hierparse.languages import catalogue
from hierparse.languages.names import ENGLISH, language_name

FOLDER, RELEASE = RUNS / "students", RUNS / "release"
CARD = catalogue.FOLDER / "SMALL_MODELS_CARD.md"
# The minutes are never used up, so the teacher annotates all text and the epochs end the run.
MINUTES, EPOCHS, ENGLISH_EPOCHS = 600, 8, 16
# A student is its language's default unless it is further below release 0.3's LAS on dev.
TOLERANCE = 1.0


def paragraphs(data: Path, language: str) -> list[str]:
    def lines(name: str) -> list[str]:
        return [line for _, line in files.read_lines(data / name)]

    if language != ENGLISH:
        return lines(f"raw/languages/{language}.txt.xz")
    modern, fiction = lines("raw/en_open.txt.xz")[::3], lines(FICTION)[:-HELD_OUT_LINES]
    return modern + fiction + lines(WIKIPEDIA)


def distill(data: Path, language: str) -> None:
    text, treebank = FOLDER / f"{language}.txt", TREEBANKS / language
    with files.open_output(text) as stream:
        stream.writelines(f"{paragraph}\n\n" for paragraph in paragraphs(data, language))
    overrides: dict[str, Any] = {"trainer.num_epochs": EPOCHS}
    if language == ENGLISH:
        overrides["trainer.num_epochs"] = ENGLISH_EPOCHS
        overrides["trainer.tokenizer.data_loader.passes"] = 30  # web text hides its sentence ends
    else:  # the teacher has no XPOS, and these treebanks are too small to teach it alone
        overrides["model.tagger.columns"] = ["upos", "feats", "lemma"]
    comparison = hierparse.distill(
        text,
        FOLDER / f"{language}.hierparse",
        language,
        treebank=treebank / "train.conllu",
        dev=treebank / "dev.conllu",
        minutes=MINUTES,
        overrides=json.dumps(overrides),
        work_dir=FOLDER / language,
    )
    made = {"commit": commit(), "hardware": hardware(), **asdict(comparison)}
    (FOLDER / f"{language}.json").write_text(json.dumps(made))
    print(comparison)


def bundle(data: Path, language: str) -> None:
    name, folder = language_name(language).lower(), FOLDER / language
    archive, export = folder / "run" / ARCHIVE, catalogue.FOLDER / f"{name}.hierparse"
    if language == ENGLISH:
        _write_coarse_copy(archive, catalogue.MODELS[name].archive)
    export_archive(archive, export, int8=True, about={"note": _note(language)})
    made = json.loads((FOLDER / f"{language}.json").read_text())
    result = {key: made[key] for key in ("commit", "hardware", "agreement")}
    result |= {"name": name, "megabytes": round(export.stat().st_size / 1e6, 1)}
    parser = hierparse.Parser.load(export)
    for part in ("dev", "test"):
        gold = TREEBANKS / language / f"{part}.conllu"
        result[part] = score_from_text(parser, gold, folder)
        result[f"release_{part}"] = _las_of_release(language, gold, folder)
    result["test_from_words"] = score_from_words(parser, gold, folder)
    result["is_default"] = result["dev"]["LAS"] >= result["release_dev"] - TOLERANCE
    path = RESULTS / "students.json"
    students = (json.loads(path.read_text()) if path.exists() else {}) | {language: result}
    save_result("students", students)
    _write_catalogue(students)
    write_language_list()
    _write_credits(data, [code for code in students if code != ENGLISH])


def _note(language: str) -> str:
    card = "MODEL_CARD.md" if language == ENGLISH else CARD.name
    return f"Taught by the multilingual model on openly licensed text; see {card}."


def _write_coarse_copy(archive: Path, output: Path) -> None:
    """Fine-tuning starts from the English archive, which is bundled with rounded weights."""
    with open_model(archive) as model:
        round_stored_weights(model.unpacked.weights)
        model.save_with(with_description(model.record, {"note": _note(ENGLISH)}), output)


def _las_of_release(language: str, gold: Path, folder: Path) -> float:
    """On the text that `score_from_text` has left in the folder."""
    text, parsed = folder / f"{gold.stem}_from_text.txt", folder / f"{gold.stem}_of_release.conllu"
    if not parsed.exists():
        command = [Path(sys.executable).with_name("hierparse"), "parse", "--language", language]
        variables = os.environ | {"PYTHONPATH": str(RELEASE)}
        subprocess.run([*command, text, "-o", parsed], env=variables, check=True)
    return official_scores(gold, parsed)["LAS"]


def _write_catalogue(students: dict[str, Any]) -> None:
    """English comes first. A student that is no default stands after the multilingual model."""
    rows = {True: [], False: []}
    for language in sorted(students, key=lambda code: code != ENGLISH):
        its = students[language]
        rows[its["is_default"]].append({"name": its["name"], "language": language})
    ordered = [*rows[True], {"name": catalogue.MODEL_OF_ALL_LANGUAGES}, *rows[False]]
    catalogue.MODEL_LIST.write_text("[\n" + ",\n".join(map(json.dumps, ordered)) + "\n]\n")


def _write_credits(data: Path, languages: list[str]) -> None:
    with (data / "raw/languages/INDEX.tsv").open(encoding="utf-8") as stream:
        sources = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    lines = []
    for language in languages:
        lines += [f"### {language_name(language)}", ""]
        lines += ["| Text | Words | Credit |", "|---|---:|---|"]
        lines += (
            f"| {source['genre']} | {int(source['words']):,} | {source['credit']} |"
            for source in sources
            if source["file"] == f"{language}.txt.xz"
        )
        lines.append("")
    before, mark, rest = CARD.read_text("utf-8").partition("<!-- credits -->\n")
    CARD.write_text(before + mark + "\n".join([*lines, rest[rest.index("<!-- end") :]]), "utf-8")


if __name__ == "__main__":
    data, *rest = sys.argv[1:]
    for language in rest[rest.index("--") + 1 :]:
        for step in rest[: rest.index("--")]:
            {"distill": distill, "bundle": bundle}[step](Path(data), language)
