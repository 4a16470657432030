"""Makes the bundled multilingual model, and scores it on every test set.

    python -m benchmarks.languages DATA train bundle score hungarian

Each step may be run alone, and `train` and `score` go on where they were stopped.
"""

import csv
import itertools
import json
import lzma
import os
import statistics
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.raw_text import score_from_text, score_from_words
from benchmarks.records import RESULTS, ROOT, RUNS, commit, hardware, save_result
from hierparse import Parser
from hierparse.inference.archives import export_archive
from hierparse.inference.bundled import languages_of
from hierparse.inference.model_file import open_model
from hierparse.languages.catalogue import LANGUAGE_LIST, MODELS, WORD_LISTS
from hierparse.languages.detection import COMMON_WORDS, words_in
from hierparse.languages.names import ENGLISH, language_name
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.documents import opens_document
from hierparse.treebank.sampling import hold_out, sample_sentences

RUN, TREEBANKS = RUNS / "multilingual", RUNS / "treebanks"
EXPORT = MODELS["multilingual"].export
ARCHIVE = MODELS["multilingual"].archive
CARD = EXPORT.with_name("MULTILINGUAL_CARD.md")
ABOUT = {
    "licence": "CC BY-SA 4.0",
    "note": "Trained on 55 treebanks of Universal Dependencies; see MULTILINGUAL_CARD.md.",
}
METRICS = ("Words", "Sentences", "UPOS", "Lemmas", "UFeats", "LAS")
# Every so many documents, so that English is no larger than the other treebanks.
ENGLISH_STEPS = {"train": 3, "dev": 16, "test": 1}
ENGLISH_WORDS, HUNGARIAN_SENTENCES = 204_577, 150


def gather_treebanks(data: Path) -> None:
    (TREEBANKS / ENGLISH).mkdir(parents=True, exist_ok=True)
    for folder in (data / "languages").glob("*/"):
        if folder.is_dir() and not (TREEBANKS / folder.name).exists():
            (TREEBANKS / folder.name).symlink_to(folder.resolve())
    for part, step in ENGLISH_STEPS.items():
        kept, documents = [], -1
        for sentence in read_treebank(data / f"treebanks/en_ewt_2.16/{part}.conllu"):
            documents += any(map(opens_document, sentence.comments))
            kept += [sentence] if documents % step == 0 else []
        write_treebank(kept, TREEBANKS / ENGLISH / f"{part}.conllu")


def train(data: Path) -> None:
    gather_treebanks(data)
    paths = {f"{part.upper()}_PATH": f"{TREEBANKS}/*/{part}.*" for part in ("train", "dev")}
    command = [Path(sys.executable).with_name("allennlp"), "train", "-s", RUN]
    command += [ROOT / "training_config/multilingual.jsonnet"]
    command += ["--recover" if any(RUN.glob("training_state_*.th")) else "--force"]
    if not (RUN / "model.tar.gz").exists():
        subprocess.run(command, env=os.environ | paths | {"TRANSFORMER": ""}, check=True)


def bundle(data: Path) -> None:
    """The archive has coarser weights, and takes each language's own fields from the export."""
    import torch

    from hierparse.data.tensor_files import read_tensors

    export_archive(RUN, EXPORT, int8=True, about=ABOUT)
    with open_model(RUN) as model:
        path = model.unpacked.weights
        # The small ones include the frozen encoder's fingerprint, which must stay exact.
        weights = {
            n: w.bfloat16() if w.numel() > 10_000 else w for n, w in read_tensors(path).items()
        }
        torch.save(weights, path)
        about = model.record.about | ABOUT
        model.save_with(replace(model.record, languages={}, about=about), ARCHIVE)
    write_credits(data)
    write_word_lists(data)


def write_word_lists(data: Path) -> None:
    """What `auto` tells the bundled languages by, so that it need open no model."""
    words = {
        language: list(itertools.islice(filter(words_in, its), COMMON_WORDS))
        for language, its in languages_of([EXPORT]).words().items()
    }
    WORD_LISTS.write_bytes(lzma.compress(json.dumps(words, ensure_ascii=False).encode()))


def write_credits(data: Path) -> None:
    rows = ["| Treebank | Release | Licence | Contributors |", "|---|---|---|---|"]
    for path in sorted(data.glob("languages/*/CREDITS.txt")):
        for block in path.read_text("utf-8").strip().split("\n\n"):
            fields = dict(line.split(": ", 1) for line in block.splitlines() if ": " in line)
            name, release = fields["Treebank"].split()[0], fields["Release"].removeprefix("r")
            rows.append(f"| {name} | {release} | {fields['License']} | {fields['Contributors']} |")
    before, mark, rest = CARD.read_text("utf-8").partition("<!-- credits -->\n")
    CARD.write_text(before + mark + "\n".join([*rows, rest[rest.index("<!-- end") :]]), "utf-8")


def scores_of(language: str, part: str = "test") -> dict[str, float]:
    folder = RUN / "scores" / language
    if not (kept := folder / f"{part}.json").exists():
        gold = folder / f"{part}.conllu"
        write_treebank(read_treebank(f"{TREEBANKS}/{language}/{part}.*"), gold)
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
    write_language_list(languages, about["transfer"])


def write_language_list(languages: dict[str, Any], transfer: list[str]) -> None:
    """What `hierparse languages` shows. English has a model of its own."""
    english = json.loads((RESULTS / "bundled.json").read_text())["raw_text"]
    trained = languages | {ENGLISH: {"words": ENGLISH_WORDS, **english}}
    rows = [
        {"code": code, "name": language_name(code), "words": its.get("words", 0)}
        | {"scores": {metric: its[metric] for metric in METRICS if its}}
        for code, its in (dict.fromkeys(transfer, {}) | trained).items()
    ]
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


if __name__ == "__main__":
    steps = {step.__name__: step for step in (train, bundle, score, hungarian)}
    for name in sys.argv[2:]:
        steps[name](Path(sys.argv[1]))
