"""From a trained network to the bundled export, its archive, and the lists that go with them."""

import itertools
import json
import lzma
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from benchmarks.languages import ARCHIVE, EXPORT, FINISHED, RUN, TOKENIZERS, TREEBANKS
from benchmarks.languages.lemmas import lemma_codec
from benchmarks.languages.tokenizers import finished_tokenizer
from benchmarks.languages.treebanks import permitted_features, sources
from hierparse import __version__
from hierparse.annotation.agreement import Agreement
from hierparse.annotation.annotator import Annotator
from hierparse.annotation.calibration import fit_temperatures
from hierparse.data.multilingual_reader import in_any_language
from hierparse.data.treebank_reader import with_empty_columns_noted
from hierparse.data.vocabulary_record import read_record, write_record
from hierparse.encoder.weights import in_whole_steps
from hierparse.files.model_archive import VOCABULARY
from hierparse.inference.archives import export_archive
from hierparse.inference.bundled import languages_of
from hierparse.inference.model_file import open_model
from hierparse.languages.catalogue import WORD_LISTS
from hierparse.languages.detection import COMMON_WORDS, words_in
from hierparse.languages.names import UNSPECIFIED
from hierparse.models.continued import with_named_rows
from hierparse.models.sentence_model import places_of_scores
from hierparse.record import Record, Settings
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sampling import sample_sentences
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

CARD = EXPORT.with_name("MULTILINGUAL_CARD.md")
ABOUT = {
    "licence": "CC BY-SA 4.0",
    "note": "Trained on treebanks of Universal Dependencies; see MULTILINGUAL_CARD.md.",
    "version": __version__,
}

_CALIBRATION_WORDS, _ANY_LANGUAGE_WORDS = 1_500, 100
# Of a language that UD has no data on, only what hardly any language lacks is given.
_SAFE_FEATURES = {
    "DET": "PronType=Dem|PronType=Ind|PronType=Int|PronType=Tot",
    "NUM": "NumType=Card",
    "PART": "Polarity=Neg",
    "PRON": "Number=Plur|Number=Sing|Person=1|Person=2|Person=3|PronType=Dem|PronType=Prs",
}


def bundle(data: Path) -> None:
    finish(data)
    export_archive(FINISHED, EXPORT, int8=True)
    calibrate()
    write_archive()
    write_credits(data)
    write_word_lists()


def finish(data: Path) -> None:
    """Completes each language, and leaves out the treebanks that only taught the shared layers."""
    with open_model(RUN / "model.tar.gz") as stored:
        folder, config, weights = stored.unpacked
        vocab = Vocabulary.from_files(folder / VOCABULARY)
        transfer = config["trainer"]["description"]["transfer"]
        write_record(vocab, finished_record(stored.record, transfer, data))
        model = Model.from_params(Params(config["model"]).duplicate(), vocab=vocab)
        torch.save(_weights_for(model, stored.predictor(cuda_device=-1).model), weights)
        record = read_record(vocab)
        parameters = sum(parameter.numel() for parameter in model.parameters())
        stored.save_with(replace(record, about=record.about | {"parameters": parameters}), FINISHED)


def finished_record(trained: Record, transfer: list[str], data: Path) -> Record:
    record, about, common = replace(trained, languages={}), {}, []
    languages = [name for name in trained.languages if "_" not in name]
    with ProcessPoolExecutor() as pool:
        finished = pool.map(partial(_own_fields, trained, data), languages)
        for language, fields in zip(languages, finished, strict=True):
            record = record.with_language(language, **fields)
            treebank = _read(language, "train")
            about[language] = {"words": sum(map(len, treebank))}
            common += in_any_language(treebank, 2_000)
    others = [code for code in transfer if code not in languages]
    features = {code: permitted_features(code) or _SAFE_FEATURES for code in others}
    agreement = asdict(replace(Agreement.learn(common), features=features))
    about = ABOUT | {"transfer": transfer, "languages": about}
    tokenizer = finished_tokenizer(UNSPECIFIED, TREEBANKS, TOKENIZERS)
    return replace(record, agreement=agreement, tokenizer=tokenizer, about=about)


def _own_fields(trained: Record, data: Path, language: str) -> Settings:
    annotator = Annotator.from_record(trained.of_language(language))
    tags = [
        lemma_codec(language, codec, data, TREEBANKS) if codec.column == "lemma" else codec
        for codec in annotator.tags
    ]
    agreement = Agreement.learn(_read(language, "train") + _read(language, "train_inflected"))
    if "feats" in annotator.codecs:
        agreement = replace(agreement, features={language: permitted_features(language)})
    fields = replace(annotator, tags=tags, agreement=agreement).record_fields()
    return fields | {"tokenizer": finished_tokenizer(language, TREEBANKS, TOKENIZERS)}


def _weights_for(model: Any, trained: Any) -> dict[str, Tensor]:
    """The output layers keep only the rows that the model's languages need."""
    weights = trained.state_dict()
    layers = {column: f"tagger.classifiers.{column}.1." for column in model.tagger.classifiers}
    for column, layer in (layers | {"deprel": "relation_scorer.biaffine."}).items():
        new, old = (list(places_of_scores(m.annotators, column)) for m in (model, trained))
        for name in [name for name in weights if name.startswith(layer)]:
            by_name = weights[name].unflatten(0, (len(old), -1))
            weights[name] = with_named_rows(new, old, by_name).flatten(0, 1)
    # The export and the archive then share one 8-bit encoder.
    return {n: _rounded(w) if n.endswith((".up", ".down")) else w for n, w in weights.items()}


def _rounded(weights: Tensor) -> Tensor:
    integers, step = in_whole_steps(weights.float().numpy())
    return torch.from_numpy(integers * step)


def round_stored_weights(path: Path) -> None:
    """The small tensors stay exact, since a frozen encoder's fingerprint is among them."""
    weights = {
        name: _rounded(values).bfloat16() if values.numel() > 10_000 else values
        for name, values in torch.load(path).items()
    }
    torch.save(weights, path)


def calibrate() -> None:
    """With the export, whose scores are those that users get."""
    with open_model(EXPORT) as export:
        record, scorer = export.record, export.stage(cuda_device=-1).scorer
        dev = {language: _read(language, "dev") for language in record.languages}
        common = (in_any_language(its, _ANY_LANGUAGE_WORDS) for its in dev.values())
        samples = {
            language: sample_sentences(its, min(_CALIBRATION_WORDS / sum(map(len, its)), 1), seed=0)
            for language, its in dev.items()
        }
        for language, sample in (samples | {ANY_LANGUAGE: [*itertools.chain(*common)]}).items():
            fitted = asdict(fit_temperatures(scorer, sample))
            record = record.with_language(language, calibration=fitted)
        export.save_with(record, EXPORT)


def write_archive() -> None:
    """It has coarser weights, and takes each language's own fields from the export."""
    with open_model(FINISHED) as stored, open_model(EXPORT) as export:
        round_stored_weights(stored.unpacked.weights)
        calibration = export.record.calibration
        stored.save_with(replace(stored.record, languages={}, calibration=calibration), ARCHIVE)


def write_word_lists() -> None:
    """What `auto` tells the bundled languages by, so that it need open no model."""
    words = {
        language: list(itertools.islice(filter(words_in, its), COMMON_WORDS))
        for language, its in languages_of([EXPORT]).words().items()
    }
    WORD_LISTS.write_bytes(lzma.compress(json.dumps(words, ensure_ascii=False).encode()))


def write_credits(data: Path) -> None:
    rows = set()
    for path in (path for _, folder in sources(data) for path in folder.glob("CREDITS.txt")):
        for block in path.read_text("utf-8").strip().split("\n\n"):
            fields = dict(line.split(": ", 1) for line in block.splitlines() if ": " in line)
            name, release = fields["Treebank"].split()[0], fields["Release"].removeprefix("r")
            rows.add(f"| {name} | {release} | {fields['License']} | {fields['Contributors']} |")
    table = ["| Treebank | Release | Licence | Contributors |", "|---|---|---|---|", *sorted(rows)]
    before, mark, rest = CARD.read_text("utf-8").partition("<!-- credits -->\n")
    CARD.write_text(before + mark + "\n".join([*table, rest[rest.index("<!-- end") :]]), "utf-8")


def _read(language: str, part: str) -> list[Sentence]:
    paths = TREEBANKS.glob(f"{language}/{part}.conllu")
    sentences = (s for path in paths for s in with_empty_columns_noted(read_treebank(path)))
    return [replace(sentence, language=language) for sentence in sentences]
