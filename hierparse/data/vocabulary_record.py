"""The record that goes with a vocabulary, since that is all that a model's constructor is given."""

from dataclasses import replace
from typing import Any

from allennlp.data import Vocabulary

from hierparse.record import Record, holds_record


def read_record(vocab: Vocabulary) -> Record:
    """A vocabulary that was read from files has it among its entries, until it is first needed."""
    if stored := list(filter(holds_record, vocab.get_namespaces())):
        vocab.record = Record.from_vocabulary({n: vocab.get_token_from_index(0, n) for n in stored})
        for namespace in stored:
            del vocab._token_to_index[namespace], vocab._index_to_token[namespace]
    return getattr(vocab, "record", Record())


def update_record(vocab: Vocabulary, **changes: Any) -> None:
    vocab.record = replace(read_record(vocab), **changes)


def write_record(vocab: Vocabulary, record: Record) -> None:
    update_record(vocab, **vars(record))
