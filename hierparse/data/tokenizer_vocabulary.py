from collections.abc import Iterable
from dataclasses import asdict

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary

from hierparse.data.vocabulary_record import read_record, update_record
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.written import NO_SPACING, as_written, has_spacing


@Vocabulary.register("hierparse_tokenizer", constructor="from_treebank")
class TokenizerVocabulary(Vocabulary):
    """Keeps a tokenizer's `Inventory` in its record. Registered as `hierparse_tokenizer`."""

    @classmethod
    def from_treebank(cls, instances: Iterable[Instance]) -> "TokenizerVocabulary":
        sentences = [instance["sentences"].metadata for instance in instances]
        if not has_spacing(sentences):
            raise ConfigurationError(f"a tokenizer cannot be trained: {NO_SPACING}")
        vocab = cls()
        inventory = Inventory.learn(as_written(sentences))
        update_record(vocab, tokenizer={"inventory": asdict(inventory)})
        return vocab


def read_inventory(vocab: Vocabulary) -> Inventory:
    settings = read_record(vocab).tokenizer
    if settings is None:
        raise ConfigurationError("a tokenizer needs a vocabulary of the type hierparse_tokenizer")
    return Inventory(**settings["inventory"])
