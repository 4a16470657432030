from typing import Any

from allennlp.data.fields import MetadataField

from hierparse.codecs import CODECS
from hierparse.treebank.sentence import BLANK, Sentence

UNDER_ROOT, UNDER_WORD = "deprel_under_root_labels", "deprel_under_word_labels"


def label_namespace(column: str) -> str:
    return f"{column}_labels"


class SentenceField(MetadataField):
    """Hands the model the sentence as it was read, and counts its labels for the vocabulary."""

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        sentence = self.metadata
        for column, (codec, *_) in CODECS.items():
            for entry in codec.entries(sentence, column):
                counter[label_namespace(column)][entry] += 1
        for head, relation in zip(sentence.column("head"), sentence.column("deprel"), strict=True):
            if relation != BLANK:
                counter[label_namespace("deprel")][relation] += 1
                if head != BLANK:
                    counter[UNDER_ROOT if head == "0" else UNDER_WORD][relation] += 1

    def human_readable_repr(self) -> Any:
        return self.metadata.to_conllu()
