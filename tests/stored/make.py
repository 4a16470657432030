"""Adds what is missing to fixtures/stored/, and replaces nothing. Run it with a release's code.

python -m tests.stored.make
"""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np

from hierparse import Parser
from hierparse.inference.archives import export_archive
from hierparse.token_embedders.bilm.pretrained import read_bilm
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.pretrained import make_fasttext, make_transformer
from tests.support import DEV, FRENCH, FULL_WIDTH, STORED, TRAIN, train

WORDS = ["The", "zebra", "sleeps", "."]

# Each model's file, and the options that its stored output was made with.
PLAIN, CONFIDENT = {}, {"confidence": True}
MODELS = {
    "tagger.tar.gz": PLAIN,
    "biaffine_parser.tar.gz": PLAIN,
    "segment_parser.tar.gz": PLAIN,
    "recipe.tar.gz": CONFIDENT,
    "standardised_elmo.tar.gz": CONFIDENT,
    "fasttext.tar.gz": CONFIDENT,
    "transformer.tar.gz": CONFIDENT,
    "export.hierparse": PLAIN,
    "float_export.hierparse": CONFIDENT,
    "lemmas.tar.gz": CONFIDENT,
    "fine_tuned.tar.gz": CONFIDENT,
    "tokenizer.tar.gz": PLAIN,
    "int8_export.hierparse": PLAIN,
    "elmo_export.hierparse": CONFIDENT,
    "segment_export.hierparse": CONFIDENT,
    "agreeing.tar.gz": CONFIDENT,
    "multilingual.tar.gz": PLAIN,
    "multilingual_export.hierparse": PLAIN,
}
# Their output is from raw text.
WITH_TOKENIZER = ("lemmas.tar.gz", "fine_tuned.tar.gz", "tokenizer.tar.gz", "int8_export.hierparse")
TEXT = "The old dogs chased a zebra. Birds don't sing in the garden.\n\nDid the cat sleep?\n"
# Each export's archive, and whether it has 8-bit weights.
EXPORTS = {
    "export": ("biaffine_parser", True),
    "float_export": ("recipe", False),
    "int8_export": ("lemmas", True),
    "elmo_export": ("standardised_elmo", False),
    "segment_export": ("segment_parser", False),
    "multilingual_export": ("multilingual", True),
}


def output_of(model):
    return STORED / f"{model.partition('.')[0]}.conllu"


def annotated_by(model, stored_name):
    """The input of a stored model's output, as `model` annotates it."""
    parser = Parser.load(model)
    if stored_name in WITH_TOKENIZER:
        (sentences,) = parser.split_texts([TEXT], offsets=True)
    elif stored_name.startswith("multilingual"):
        (sentences,) = parser.split_texts([TEXT], "en")
    else:
        sentences = read_treebank(DEV)
    return parser.annotate(sentences, **MODELS[stored_name])


def write_inputs():
    """Into the current folder, for an archive keeps its config and so needs relative paths."""
    for fixture in (TRAIN, DEV):
        shutil.copy(fixture, ".")
    text = Path("raw.txt")
    text.write_text("".join(" ".join(s.column("form")) + "\n" for s in read_treebank(TRAIN)))
    Path("vectors.txt").write_text("the 1 0 0\ndog 0 2 0\nzebra -1 3 1\n")
    make_fasttext(text, "fasttext.bin")
    if not (STORED / "encoder").exists():
        make_transformer(STORED / "encoder")
    shutil.copytree(STORED / "encoder", "encoder")
    if not (STORED / "bilm.tar.gz").exists():
        write_archive("bilm", "raw.txt", "raw.txt")
        (layers,) = read_bilm(STORED / "bilm.tar.gz").embed([WORDS])
        np.savetxt(STORED / "bilm.txt", layers[-1], "%.6f")
    shutil.copy(STORED / "bilm.tar.gz", ".")


def write_archive(name, train_path="train.conllu", dev_path="dev.conllu"):
    variables = {"MODEL": name, "TRAIN_PATH": train_path, "DEV_PATH": dev_path}
    if name == "fine_tuned":  # on dev, which has new words
        shutil.copy(STORED / "lemmas.tar.gz", ".")
        variables |= {"MODEL_PATH": "lemmas.tar.gz", "TRAIN_PATH": dev_path, "DEV_PATH": train_path}
    if name == "multilingual":
        shutil.copy(TRAIN, "en-train.conllu")
        shutil.copy(FRENCH, "fr-train.conllu")
        variables |= {"TRAIN_PATH": "*-train.conllu", "DEV_PATH": "*-train.conllu"}
        variables["TRANSFORMER"] = "encoder"
    archive = train(
        Path(__file__).with_name("tiny.jsonnet"), Path(name), {}, width=FULL_WIDTH, **variables
    )
    shutil.copy(archive, STORED / f"{name}.tar.gz")


def write_model(model, options):
    name = model.partition(".")[0]
    if name in EXPORTS:
        archive, int8 = EXPORTS[name]
        export_archive(STORED / f"{archive}.tar.gz", STORED / model, int8)
    else:
        write_archive(name)
    write_treebank(annotated_by(STORED / model, model), output_of(model))


def write_spacy_pipeline():
    import spacy

    shutil.copy(STORED / "int8_export.hierparse", ".")
    nlp = spacy.blank("xx")
    nlp.add_pipe("hierparse", config={"model": "int8_export.hierparse", "tokens": "model"})
    nlp.to_disk(STORED / "spacy_pipeline")


if __name__ == "__main__":
    import hierparse.plugin  # noqa: F401

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_inputs()
        for model, options in MODELS.items():
            if not (STORED / model).exists():
                write_model(model, options)
        if not (STORED / "spacy_pipeline").exists():
            write_spacy_pipeline()
