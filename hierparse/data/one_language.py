"""Decides what language a fine-tuned model is of, and cuts a multilingual start down to that."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace

from allennlp.data import Vocabulary

from hierparse.data.fields import UNDER_ROOT, UNDER_WORD, label_namespace
from hierparse.data.indexers import LANGUAGE_NAMESPACE
from hierparse.data.vocabulary_record import read_record, write_record
from hierparse.languages.catalogue import word_lists
from hierparse.languages.choice import text_of
from hierparse.languages.detection import Detector, letter_languages, words_in
from hierparse.languages.dictionaries import dictionary_of
from hierparse.languages.names import (
    code_of_treebank,
    language_code,
    language_name,
    require_language,
)
from hierparse.record import Record
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

logger = logging.getLogger("hierparse")

_SAMPLE_SENTENCES = 200
# How many of the words a treebank, or else a dictionary, must have to be of their language.
_TREEBANK_SHARE, _DICTIONARY_SHARE = 0.6, 0.7


def continue_in_language(
    vocab: Vocabulary, treebank: Sequence[Sentence], named: str | None
) -> str | None:
    """Returns the language of a multilingual model that it goes on from, which may be any."""
    record = read_record(vocab)
    own = record.about.get("language")
    if not (record.languages or own or named):
        return None
    language = _named(record, named) if named else _told(record, treebank)
    about = {name: value for name, value in record.about.items() if name != "language"}
    if language:
        about["language"] = code_of_treebank(language)
    if not named and about.get("language") != (own and language_code(own)):
        name = language_name(language) if language else "a language that cannot be told"
        logger.warning(
            f"The training data seems to be in {name}. To name its language, "
            """add -o '{"vocabulary.language": "CODE"}'."""
        )
    if not record.languages:
        write_record(vocab, replace(record, about=about))
        return None
    start = language if language and language in record.languages else ANY_LANGUAGE
    take_labels(vocab, replace(record.of_language(start), about=about, languages={}, rows=None))
    return start


def _named(record: Record, name: str) -> str:
    if name in record.languages:
        return name
    code = require_language(name)
    return next(
        (treebank for treebank in record.languages if language_code(treebank) == code), code
    )


def _told(record: Record, treebank: Sequence[Sentence]) -> str | None:
    """A detector always has a guess, but people annotate languages that it has never seen."""
    known = {language: _words(record.of_language(language)) for language in record.languages}
    if own := record.about.get("language"):
        known[language_code(own) or own] = _words(record)
    text = " ".join(map(text_of, treebank[:: len(treebank) // _SAMPLE_SENTENCES + 1]))
    lists = known if record.languages else {**word_lists(), **known}
    guess = Detector(lists, letter_languages().values()).detect(text)
    if guess is None:
        return None
    words = [word for word in words_in(text) if word == word.lower()]
    dictionary = dictionary_of(code_of_treebank(guess))
    in_treebank = sum(word in known.get(guess, ()) for word in words)
    is_confirmed = (
        in_treebank >= _TREEBANK_SHARE * len(words)
        or sum(word in dictionary for word in words) >= _DICTIONARY_SHARE * len(words)
        or (
            guess in known
            and not dictionary
            and code_of_treebank(guess) in letter_languages().values()
        )
    )
    return guess if is_confirmed else None


def _words(record: Record) -> Collection[str]:
    examples = (label for c in record.codecs if c["column"] == "lemma" for label in c["labels"])
    forms = (example.partition("\t")[0].lower() for example in examples)
    return dict.fromkeys([*record.words, *forms])


def take_labels(vocab: Vocabulary, record: Record) -> None:
    """The labels of this record become the vocabulary's, and no language has an entry any more."""
    labels = {codec["column"]: codec["labels"] for codec in record.codecs}
    if relations := record.relations:
        labels["deprel"] = relations["labels"]
        labels[UNDER_ROOT], labels[UNDER_WORD] = relations["under_root"], relations["under_word"]
    for namespace in vocab.get_namespaces():
        if namespace.endswith("_labels") or namespace == LANGUAGE_NAMESPACE:
            del vocab._token_to_index[namespace], vocab._index_to_token[namespace]
    for column, its_labels in labels.items():
        vocab.add_tokens_to_namespace(its_labels, label_namespace(column))
    write_record(vocab, record)
