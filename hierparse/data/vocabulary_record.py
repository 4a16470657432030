"""Reads and changes the record that a model's vocabulary carries into its archive."""

from dataclasses import replace
from typing import Any

from allennlp.data import Vocabulary

from hierparse.record import NAMESPACE, Record, holds_record


def read_record(vocab: Vocabulary) -> Record:
    namespaces = filter(holds_record, vocab.get_namespaces())
    return Record.from_vocabulary({n: vocab.get_token_from_index(0, n) for n in namespaces})


def update_record(vocab: Vocabulary, **changes: Any) -> None:
    write_record(vocab, replace(read_record(vocab), **changes))


def write_record(vocab: Vocabulary, record: Record) -> None:
    line = record.to_line()
    for namespace in filter(holds_record, vocab.get_namespaces()):
        del vocab._token_to_index[namespace], vocab._index_to_token[namespace]
    vocab._token_to_index[NAMESPACE], vocab._index_to_token[NAMESPACE] = {line: 0}, {0: line}
