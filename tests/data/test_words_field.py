"""The featuriser against AllenNLP's own path, which indexes and pads sentence by sentence."""

import pytest
import torch
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer, TokenCharactersIndexer

from hierparse.data import BundleIndexer, CharacterIndexer, SpellingIndexer, TagIndexer, WordsField
from hierparse.data.spelling_indexer import read_spellings
from hierparse.treebank.conll import read_treebank
from tests.support import DEV, TRAIN, sentence

SENTENCES = [*read_treebank(DEV), sentence(f"@@PADDING@@ {'é語x' * 30} THE", upos="X new DET")]


class Shouting(SingleIdTokenIndexer):
    def tokens_to_indices(self, tokens, vocabulary):
        return super().tokens_to_indices([Token(t.text.upper()) for t in tokens], vocabulary)


OURS = {
    "words": SingleIdTokenIndexer(lowercase_tokens=True),
    "spelled": BundleIndexer({"a": CharacterIndexer(max_characters=7), "b": SpellingIndexer()}),
    "upos": TagIndexer("upos"),
}
OTHERS = {
    "characters": TokenCharactersIndexer(min_padding_length=3),
    "marked": SingleIdTokenIndexer(start_tokens=["<s>"]),
    "subclass": Shouting(),
}


def field_of(sentence, indexers):
    field = WordsField(sentence)
    field.token_indexers = indexers
    return field


def tensors(fields, indexers):
    counted = (Instance({"w": field_of(s, indexers)}) for s in read_treebank(TRAIN))
    return tensors_with(fields, Vocabulary.from_instances(counted))


def tensors_with(fields, vocab):
    batch = Batch([Instance({"w": field}) for field in fields])
    batch.index_instances(vocab)
    return batch.as_tensor_dict()["w"]


@pytest.mark.parametrize(
    "indexers", [OURS, OTHERS, {"all": BundleIndexer(OURS | {"deep": BundleIndexer(OTHERS)})}]
)
def test_a_batch_equals_that_of_text_fields(indexers):
    plain = [TextField(WordsField(s).tokens, indexers) for s in SENTENCES]
    expected = tensors(plain, indexers)
    found = tensors([field_of(s, indexers).duplicate() for s in SENTENCES], indexers)
    assert {name: list(part) for name, part in found.items()} == {
        name: list(part) for name, part in expected.items()
    }
    for name, part in expected.items():
        assert all(torch.equal(found[name][key], tensor) for key, tensor in part.items())


def test_characters_equal_allennlps():
    indexers = {"ours": CharacterIndexer(max_characters=100), "theirs": OTHERS["characters"]}
    found = tensors([field_of(s, indexers) for s in SENTENCES], indexers)
    assert torch.equal(*(part["token_characters"] for part in found.values()))


def test_our_indexers_need_no_tokens(monkeypatch):
    vocab = Vocabulary.from_instances([Instance({"w": field_of(SENTENCES[0], OURS)})])
    monkeypatch.setattr("hierparse.data.fields.Token", None)
    assert tensors_with([field_of(SENTENCES[0], OURS)], vocab)["words"]["tokens"].min() > 1


def test_tokens_that_a_reader_changes_are_obeyed():
    indexers = {"spelled": SpellingIndexer()}
    field = field_of(sentence("a b"), indexers)
    field.tokens[1].text = "changed"
    spellings = tensors([field], indexers)["spelled"]["spellings"]
    words, positions = read_spellings(spellings)
    assert [words[k] for k in positions[0]] == ["a", "changed"]
