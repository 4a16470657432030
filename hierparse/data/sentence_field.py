from typing import Any

from allennlp.data.fields import MetadataField

from hierparse.annotation.labels import annotated_values
from hierparse.treebank.sentence import BLANK, DEPREL, HEAD, TAG_COLUMNS, Sentence

UNDER_ROOT, UNDER_WORD = "deprel_under_root_labels", "deprel_under_word_labels"


def label_namespace(column: str) -> str:
    return f"{column}_labels"


class SentenceField(MetadataField):
    """Hands the model the sentence as it was read, and counts its labels for the vocabulary."""

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for column in (*TAG_COLUMNS, "deprel"):
            for word, value in zip(
                self.metadata.words, annotated_values(self.metadata, column), strict=True
            ):
                if value is None:
                    continue
                counter[label_namespace(column)][value] += 1
                if column == "deprel" and word[HEAD] != BLANK:
                    counter[UNDER_ROOT if word[HEAD] == "0" else UNDER_WORD][word[DEPREL]] += 1

    def human_readable_repr(self) -> Any:
        return self.metadata.to_conllu()
