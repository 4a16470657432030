"""Trains a tokenizer for each language of the bundled multilingual model."""

import base64
import gc
import itertools
import json
import math
import multiprocessing
import random
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import _jsonnet
import numpy as np
import onnx
import torch
from allennlp.common import Params
from allennlp.models import Model

from benchmarks.records import ROOT
from hierparse import files
from hierparse.data.multilingual_reader import in_any_language
from hierparse.data.tokenizer_data import TokenizerVocabulary, Windows
from hierparse.export.tokenizer_graph import tokenizer_settings
from hierparse.languages.names import UNSPECIFIED
from hierparse.record import Settings
from hierparse.tokenization.trained.augmentation import with_usual_spacing
from hierparse.tokenization.trained.choosing_corrections import with_chosen_corrections
from hierparse.tokenization.trained.examples import FOLDS
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.tokenization.trained.written import WrittenSentence, as_written
from hierparse.training.tokenizer_training import TokenizerTraining
from hierparse.treebank.conll import read_treebank

CONFIG = ROOT / "training_config/multilingual.jsonnet"

# A treebank that only teaches the ends of sentences lends at most so many tokens.
_MOST_LENT = 60_000
_WORDS_OF_EACH = 2_000  # language, for the tokenizer that serves all others
_HARD_MODEL = {"hidden_dim": 48, "dropout": 0.1}
# Weights of 8 bits are rounded to multiples of these.
_EMBEDDING_STEP, _WEIGHT_STEP = 16, 4
_WIDEST_EMBEDDING = 32

Written = list[WrittenSentence]


class Recipe(NamedTuple):
    """What a language trains on beside its own treebank and its segmented text, and how.

    words: treebanks that split words as its own does.
    sentences: treebanks that only teach where sentences end, and which words are names.
    effort: multiplies the passes that the config gives.
    is_hard: spaces or stops say little, so the network is wider.
    """

    words: str = ""
    sentences: str = ""
    effort: float = 1
    is_hard: bool = False


# They are trained in this order, the most valuable first. Those that are not listed come last.
RECIPES = {
    "zh": Recipe(effort=1.3, is_hard=True),
    "sv": Recipe(effort=0.8),
    "da": Recipe(effort=0.7),
    "is": Recipe(sentences="is_icepahc", effort=0.6),
    "sd": Recipe(effort=0.6),
    "ht": Recipe(effort=0.6),
    "lzh": Recipe(is_hard=True),
    **dict.fromkeys(("mt", "yi", "jv", "kk", "br", "ku"), Recipe()),
    "en": Recipe(effort=0.7),
    "pt": Recipe(effort=0.7),
    "ja": Recipe(is_hard=True),
    "sk": Recipe(sentences="sk_snk", effort=0.7),
    "tr": Recipe(sentences="tr_kenet tr_gb", effort=0.7),
    "fi": Recipe(sentences="fi_ftb", effort=0.7),
    "sr": Recipe(words="hr hr_set", effort=0.8),
    "hr": Recipe(words="hr_set sr", effort=0.8),
    "nn": Recipe(words="nb", effort=0.8),
    "nb": Recipe(words="nn", effort=0.8),
    "id": Recipe(sentences="id_csui", effort=0.8),
    "ro": Recipe(words="ro_simonero", effort=0.8),
    "be": Recipe(words="be_hse"),
    "lt": Recipe(words="lt_alksnis", sentences="lt_hse", effort=0.8),
    "he": Recipe(effort=1.5, is_hard=True),
    "ru": Recipe(words="ru_taiga", effort=0.7),
    "fr": Recipe(words="fr_sequoia fr_fqb", effort=0.6),
    "it": Recipe(words="it_parlamint it_valico", effort=0.7),
    "cs": Recipe(words="cs_cltt cs_poetry", effort=0.7),
    "hy": Recipe(words="hy_armtdp", effort=0.7),
    "gl": Recipe(sentences="gl_treegal", effort=0.8),
    "nl": Recipe(words="nl_alpino"),
    "uz": Recipe(sentences="uz_ut"),
    "ka": Recipe(sentences="ka_glc", effort=0.7),
    **dict.fromkeys(("th", "gd", "vi", "sa", "ar"), Recipe(effort=1.2, is_hard=True)),
    # Their sentences end plainly, and their words are between spaces.
    **dict.fromkeys(("af", "ga", "ko", "la", "lv", "pcm", "uk"), Recipe(effort=0.6)),
    UNSPECIFIED: Recipe(effort=0.6),
}


def train_tokenizers(treebanks: Path, segmented: Path, folder: Path, workers: int) -> None:
    """Trains each language that has no file in the folder yet."""
    names = sorted(path.parent.name for path in treebanks.glob("*/train.conllu"))
    languages = [n for n in dict.fromkeys([*RECIPES, *names]) if n in [*names, UNSPECIFIED]]
    waiting = [n for n in languages if "_" not in n and not (folder / f"{n}.json").exists()]
    job = partial(_train_one, treebanks, segmented, folder, _held_out(treebanks))
    gc.freeze()  # or each collection would go through all that AllenNLP has imported
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        # One job's failure is raised only when all the others are done.
        jobs = [pool.submit(job, language) for language in waiting]
    for finished in jobs:
        finished.result()


def finished_tokenizer(language: str, treebanks: Path, folder: Path) -> Settings:
    """The `tokenizer` entry of a language's record, with its corrections chosen on dev."""
    settings = json.loads((folder / f"{language}.json").read_bytes())
    settings["graph"] = base64.b64encode(_coarsened(base64.b64decode(settings["graph"]))).decode()
    if language == UNSPECIFIED:  # it serves many languages, and so takes all corrections
        return dict(settings)
    dev = list(read_treebank(treebanks / language / "dev.conllu"))
    return with_chosen_corrections(settings, dev, language, SpanScores())


def _coarsened(graph: bytes) -> bytes:
    """The graph with fewer distinct weights, which compress better and split text as well."""
    model = onnx.load_from_string(graph)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.INT8:
            weights = onnx.numpy_helper.to_array(tensor)
            step = _EMBEDDING_STEP if weights.shape[-1] <= _WIDEST_EMBEDDING else _WEIGHT_STEP
            rounded = (weights / step).round() * step
            tensor.raw_data = rounded.clip(-127, 127).astype(np.int8).tobytes()
    return bytes(model.SerializeToString())


def _held_out(treebanks: Path) -> set[int]:
    """Checksums of the dev and test sentences that lent text must not have."""
    languages = [language for language in RECIPES if (treebanks / language).exists()]
    paths = (treebanks / name / f"{p}.conllu" for name in languages for p in ("dev", "test"))
    return {_checksum(sentence) for path in paths for sentence in _read(path)}


def _train_one(
    treebanks: Path, segmented: Path, folder: Path, held_out: set[int], language: str
) -> None:
    started = time.monotonic()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    recipe = RECIPES.get(language, Recipe())
    path = treebanks / language / "train.conllu"
    own = _of_all_languages(treebanks) if language == UNSPECIFIED else _read(path)
    further = [
        [sentence for sentence in sentences if _checksum(sentence) not in held_out]
        for sentences in further_treebanks(language, recipe, treebanks, segmented)
    ]
    settings = trained_tokenizer(own, further, recipe, tokenizer_config())
    with files.open_output(folder / f"{language}.json") as stream:
        json.dump(settings, stream)
    print(f"{language}: {time.monotonic() - started:.0f} s", flush=True)


def _of_all_languages(treebanks: Path) -> Written:
    """What the tokenizer for the languages without a treebank learns from."""
    paths = (path for path in treebanks.glob("*/train.conllu") if "_" not in path.parent.name)
    samples = (in_any_language(list(read_treebank(path)), _WORDS_OF_EACH) for path in sorted(paths))
    return _interleaved(list(map(as_written, samples)))


def tokenizer_config() -> Settings:
    snippet = f"(import {json.dumps(str(CONFIG))}).tokenizer"
    return dict(json.loads(_jsonnet.evaluate_snippet("tokenizer", snippet)))


def further_treebanks(
    language: str, recipe: Recipe, treebanks: Path, segmented: Path
) -> list[Written]:
    paths = [treebanks / name / "train.conllu" for name in recipe.words.split()]
    further = list(map(_read, [*paths, *segmented.glob(f"{language}.conllu*")]))
    for name in recipe.sentences.split():
        lent = _read(treebanks / name / "train.conllu")
        step = math.ceil(_tokens(lent) / _MOST_LENT)
        further += [[WrittenSentence(with_usual_spacing(t), o, False) for t, o, _ in lent[::step]]]
    return further


def trained_tokenizer(
    own: Written, further: list[Written], recipe: Recipe, config: Settings
) -> Settings:
    sizes = {key: value for key, value in config["data_loader"].items() if key != "type"}
    sizes |= {key: sizes[key] * recipe.effort for key in ("passes", "max_passes")}
    further = [_with_headings_as_in(own, sentences) for sentences in further]
    inventory = Inventory.learn([*own, *itertools.chain(*further)])
    # The first words tell a language from its relatives, which may have lent sentences.
    first = {word: 0 for word in Inventory.learn(own).lexicon if word in inventory.lexicon}
    vocab = TokenizerVocabulary.of(replace(inventory, lexicon=first | inventory.lexicon))
    options = config["model"] | (_HARD_MODEL if recipe.is_hard else {})
    model = Model.from_params(Params(options), vocab=vocab)
    # Sentences that teach no words must not crowd out those that do.
    lent = sum(_tokens(sentences) for sentences in further if not sentences[0].teaches_words)
    sources = [own] * max(round(lent / _tokens(own) / 2), 1) + further
    training = TokenizerTraining.from_params(Params(config).duplicate(), serialization_dir="")
    training.train(model, Windows(_interleaved(sources), **sizes), torch.device("cpu"))
    return tokenizer_settings(model)


def _interleaved(sources: list[Written]) -> Written:
    """Training hides each fold's words from it in turn, so each has a share of every treebank."""
    return [
        sentence
        for fold in range(FOLDS)
        for source in sources
        for sentence in source[len(source) * fold // FOLDS : len(source) * (fold + 1) // FOLDS]
    ]


def _with_headings_as_in(own: Written, further: Written) -> Written:
    """Ends a paragraph at some of the sentences that have no stop, if `own` has fewer of those.

    A tokenizer that saw too many would end sentences before names.
    """

    def after_bare_ends(sentences: Written) -> list[int]:
        return [
            number
            for number, (before, after) in enumerate(itertools.pairwise(sentences), start=1)
            if before.tokens[-1].form[-1].isalnum() and not after.opens_paragraph
        ]

    found, allowed = after_bare_ends(further), len(after_bare_ends(own)) * len(further) // len(own)
    opening = set(random.sample(found, max(len(found) - allowed, 0)))
    return [s._replace(opens_paragraph=True) if k in opening else s for k, s in enumerate(further)]


def _read(path: Path) -> Written:
    return as_written(read_treebank(path))


def _tokens(sentences: Written) -> int:
    return sum(len(sentence.tokens) for sentence in sentences)


def _checksum(sentence: WrittenSentence) -> int:
    return zlib.crc32("".join(token.form for token in sentence.tokens).encode())
