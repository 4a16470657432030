"""What a study's jobs do. Each step writes into a folder of its own.

`lib/steps.libsonnet` has a function for each, and names the files that they write.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.errors import HierparseError, InputError
from hierparse.evaluation.metrics import SCORED_COLUMNS
from hierparse.experiments.cross_validation import folds_of
from hierparse.experiments.jackknife import retag
from hierparse.experiments.training import train_or_recover
from hierparse.files import PathLike
from hierparse.files.vectors import gensim_models
from hierparse.inference.bundled import languages_of
from hierparse.inference.parser import Parser
from hierparse.inference.reader import InputReader
from hierparse.inference.scoring import predict
from hierparse.reading.corpora import read_corpus
from hierparse.text.typography import plain
from hierparse.tokenization.choice import Tokenizers
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.layout import BLANK
from hierparse.treebank.token_lines import token_line

_MOST_HELD_OUT = 1_000
_PREDICTABLE = (*SCORED_COLUMNS, "deps")


def tokens(
    folder: Path,
    text: PathLike,
    tokenizer: PathLike | None,
    language: str | None,
    max_words: int | None,
) -> None:
    """Shuffles a text's sentences into `train.txt` and `dev.txt`, in the view that models read.

    Without a `tokenizer`, the text is tokenised already.
    """
    if tokenizer is None:
        sentences = read_corpus(text)
    else:
        reader = InputReader(Tokenizers(languages_of([tokenizer], language)))
        sentences = (sentence.column("form") for sentence in reader.read([text]))
    lines = [token_line(map(plain, words)) for words in sentences]
    if len(lines) < 2:
        raise InputError(text, None, "it needs two sentences or more, as some are held out")
    random.Random(0).shuffle(lines)
    held_out, words = min(len(lines) // 20 + 1, _MOST_HELD_OUT), 0
    with files.open_output(folder / "dev.txt") as stream:
        stream.writelines(lines[:held_out])
    with files.open_output(folder / "train.txt") as stream:
        for line in lines[held_out:]:
            stream.write(line)
            if max_words and (words := words + line.count(" ") + 1) >= max_words:
                break


class _Sentences:
    """A corpus that gensim can read several times."""

    def __init__(self, text: PathLike, lowercase: bool) -> None:
        self._text, self._lowercase = text, lowercase

    def __iter__(self) -> Iterator[list[str]]:
        for words in read_corpus(self._text):
            yield list(map(str.lower, words)) if self._lowercase else words


def _train_with_gensim(kind: Any, sentences: _Sentences, options: dict[str, Any]) -> Any:
    try:
        # With more workers, the result would differ from run to run.
        return kind(sentences, **{"workers": 1, **options})
    except TypeError as error:
        raise HierparseError(f"gensim refuses the options {options}: {error}") from error
    except RuntimeError as error:
        raise HierparseError("no word of the text is frequent enough for a vector") from error


def word2vec(folder: Path, text: PathLike, options: dict[str, Any]) -> None:
    """Writes `vectors.bin`, of words in lower case."""
    model = _train_with_gensim(gensim_models().Word2Vec, _Sentences(text, lowercase=True), options)
    model.wv.save_word2vec_format(str(folder / "vectors.bin"), binary=True)


def fasttext(folder: Path, text: PathLike, options: dict[str, Any]) -> None:
    """Writes `vectors.bin`, with vectors for character n-grams too."""
    model = _train_with_gensim(gensim_models().FastText, _Sentences(text, lowercase=False), options)
    gensim_models().fasttext.save_facebook_model(model, str(folder / "vectors.bin"))


def training(folder: Path, config: dict[str, Any], source: str) -> None:
    """`allennlp train` into `run/`, whose checkpoints are deleted once the archive is there."""
    train_or_recover(config, folder / "run", source)
    for checkpoint in (folder / "run").glob("*.th"):
        checkpoint.unlink()


def without_fold(folder: Path, treebank: PathLike, folds: int, fold: int) -> None:
    """Writes `train.conllu`, which lacks one of the folds. They count from 1."""
    sentences = list(read_treebank(treebank))
    del sentences[list(folds_of(sentences, folds))[fold - 1]]
    write_treebank(sentences, folder / "train.conllu")


def tagging(folder: Path, treebank: PathLike, taggers: list[PathLike]) -> None:
    """Writes `tagged.conllu`, in which each of the taggers has tagged one fold."""
    sentences = list(read_treebank(treebank))
    folds = [slice(None)] if len(taggers) == 1 else folds_of(sentences, len(taggers))
    tagged = (
        sentence
        for tagger, fold in zip(taggers, folds, strict=True)
        for sentence in retag(Parser.load(tagger), sentences[fold])
    )
    write_treebank(tagged, folder / "tagged.conllu")


def prediction(folder: Path, models: list[PathLike], inputs: list[PathLike]) -> None:
    """Writes `predicted.conllu`, with what each model makes of its own copy of the test set.

    A column comes from the last model that predicts it, and is blank if none does.
    """
    merged = [
        s.with_columns(dict.fromkeys(_PREDICTABLE, [BLANK] * len(s)))
        for s in read_treebank(inputs[0])
    ]
    for model, test in zip(models, inputs, strict=True):
        parser = Parser.load(model)
        merged = [
            sentence.with_columns({c: its.column(c) for c in parser.columns(its.language)})
            for sentence, its in zip(
                merged, predict(parser, list(read_treebank(test))), strict=True
            )
        ]
    write_treebank(merged, folder / "predicted.conllu")


STEPS: dict[str, Any] = {
    step.__name__: step
    for step in (tokens, word2vec, fasttext, training, without_fold, tagging, prediction)
}
