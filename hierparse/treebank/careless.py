"""Training sentences as people type them in a hurry."""

from dataclasses import replace

from hierparse.text.normalization import lower
from hierparse.treebank.layout import STANDARD, Cells
from hierparse.treebank.sentence import DEPREL, Sentence


def in_lower_case(sentence: Sentence) -> Sentence:
    """The lemmas keep their capitals, so that a model learns to give them back."""
    return sentence.with_columns({"form": list(map(lower, sentence.column("form")))})


def without_last_mark(sentence: Sentence) -> Sentence:
    """The words of a sentence, less the punctuation mark that ends it."""
    words = sentence.words
    if len(words) < 2 or words[-1][DEPREL] != "punct" or str(len(words)) in sentence.column("head"):
        return sentence
    return replace(sentence, cells=Cells.of(words[:-1]), layout=STANDARD, extras=())
