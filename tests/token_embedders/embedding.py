"""Runs an input of inputs.libsonnet on sentences."""

import json

import _jsonnet
from allennlp.common import Params
from allennlp.data import Batch, TokenIndexer, Vocabulary
from allennlp.modules import TextFieldEmbedder

from hierparse.data.treebank_reader import TreebankReader
from hierparse.treebank.sentence import Sentence
from tests.support import CONFIGS, TRAIN


class Input:
    def __init__(self, expression):
        snippet = f"local inputs = import '{CONFIGS}/lib/inputs.libsonnet'; {expression}"
        config = json.loads(_jsonnet.evaluate_snippet("test", snippet))
        self.reader = TreebankReader(
            {"tokens": TokenIndexer.from_params(Params(config["indexer"]))}
        )
        self.vocab = Vocabulary.from_instances(self.reader.read(TRAIN))
        params = Params({"token_embedders": {"tokens": config["embedder"]}})
        self.field_embedder = TextFieldEmbedder.from_params(params, vocab=self.vocab).eval()
        self.embedder = self.field_embedder.token_embedder_tokens

    def __call__(self, *sentences):
        instances = [
            self.reader.text_to_instance(Sentence.from_words(s.split())) for s in sentences
        ]
        for instance in instances:
            self.reader.apply_token_indexers(instance)
        batch = Batch(instances)
        batch.index_instances(self.vocab)
        return self.field_embedder(batch.as_tensor_dict()["words"])
