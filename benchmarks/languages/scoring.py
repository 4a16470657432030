"""Scores the bundled multilingual model on every test set, beside its peers' published figures."""

import csv
import json
import os
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.languages import ARCHIVE, EXPORT, RUN, TREEBANKS
from benchmarks.raw_text import score_from_text, score_from_words
from benchmarks.records import RESULTS, ROOT, RUNS, commit, hardware, save_result
from hierparse import Parser
from hierparse.inference.archives import export_archive
from hierparse.inference.model_file import open_model
from hierparse.languages.catalogue import LANGUAGE_LIST, MODEL_LIST
from hierparse.languages.names import language_name
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sampling import hold_out, sample_sentences

METRICS = ("Words", "Sentences", "UPOS", "Lemmas", "UFeats", "LAS")
HUNGARIAN_SENTENCES = 150


def scores_of(language: str, part: str = "test") -> dict[str, float]:
    folder = RUN / "scores" / language
    if not (kept := folder / f"{part}.json").exists():
        gold = TREEBANKS / language / f"{part}.conllu"
        folder.mkdir(parents=True, exist_ok=True)
        scores = score_from_text(Parser.load(EXPORT, language=language), gold, folder)
        kept.write_text(json.dumps({metric: scores[metric] for metric in METRICS}))
    return dict(json.loads(kept.read_text()))


def published(data: Path) -> dict[str, dict[str, dict[str, float]]]:
    """By peer and language."""
    peers: dict[str, Any] = {}
    with (data / "languages/PEERS.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            scores = {m: float(row[m]) for m in METRICS if row[m].strip("-_ ")}
            peers.setdefault(row["system"].removesuffix(" 1.5.1"), {})[row["code"]] = scores
    return peers


def compared(ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    """Each mean is over the languages for which the peer reports that metric."""

    def means(scores: dict[str, Any]) -> dict[str, float]:
        having = {m: [scores[code][m] for code in theirs if m in theirs[code]] for m in METRICS}
        return {metric: round(statistics.mean(values), 2) for metric, values in having.items()}

    above = sum(ours[code]["LAS"] > its["LAS"] for code, its in theirs.items())
    return {"languages": len(theirs), "above": above, "ours": means(ours), "theirs": means(theirs)}


def score(data: Path) -> None:
    with open_model(EXPORT) as model:
        about = model.record.about
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        ours = dict(zip(about["languages"], pool.map(scores_of, about["languages"]), strict=True))
    peers = published(data)
    languages = {
        code: {"name": language_name(code), "words": about["languages"][code]["words"], **scores}
        | {peer: its.get(code, {}).get("LAS", "") for peer, its in peers.items()}
        for code, scores in ours.items()
    }
    result = {
        "commit": commit(),
        "megabytes": round(sum(path.stat().st_size for path in (EXPORT, ARCHIVE)) / 1e6, 1),
        "against": {peer: compared(ours, its) for peer, its in peers.items()},
        "languages": languages,
    }
    save_result("multilingual", result)
    write_language_list()


def write_language_list() -> None:
    """What `hierparse languages` shows: the test scores of each model of each language."""
    multilingual, students = (
        json.loads((RESULTS / f"{name}.json").read_text()) for name in ("multilingual", "students")
    )
    small = {code: its["test"] for code, its in students.items()}
    with open_model(EXPORT) as model:
        languages = dict.fromkeys(model.record.about["transfer"], {}) | multilingual["languages"]
    rows = []
    for code, its in languages.items():
        models = {
            row["name"]: {m: (small[code] if "language" in row else its)[m] for m in METRICS if its}
            for row in json.loads(MODEL_LIST.read_text())
            if row.get("language", code) == code
        }
        row = {"code": code, "name": language_name(code), "words": its.get("words", 0)}
        rows.append(row | {"models": models})
    lines = (json.dumps(row, ensure_ascii=False) for row in sorted(rows, key=lambda r: r["name"]))
    LANGUAGE_LIST.write_text("[\n" + ",\n".join(lines) + "\n]\n", "utf-8")


def hungarian(data: Path) -> None:
    """From gold words: by transfer, and exported after fine-tuning on 150 sentences."""
    from hierparse.experiments.training import train_once

    treebank, folder = data / "treebanks/hu_szeged", RUNS / "multilingual_hu"
    everything = list(read_treebank(treebank / "train.conllu"))
    sample = sample_sentences(everything, HUNGARIAN_SENTENCES / len(everything), seed=0)
    os.environ["MODEL_PATH"] = "multilingual"
    archive = train_once(ROOT / "training_config/finetune.jsonnet", *hold_out(sample), folder)
    export_archive(archive, tuned := folder / "hungarian.hierparse", int8=True)
    scored = partial(score_from_words, gold=treebank / "test.conllu", folder=folder)
    result = {"transfer": scored(Parser.load(language="hu")), "tuned": scored(Parser.load(tuned))}
    save_result("multilingual_hu", {"commit": commit(), "hardware": hardware()} | result)
