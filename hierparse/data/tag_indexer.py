from allennlp.common.checks import ConfigurationError
from allennlp.data import TokenIndexer, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer

from hierparse.features.given_tags import require_tags
from hierparse.treebank.sentence import BLANK, Sentence

TOKEN_FEATURES = {"upos": "pos_", "xpos": "tag_"}


@TokenIndexer.register("hierparse_tags")
class TagIndexer(SingleIdTokenIndexer):
    """The tags given in the input. Registered as `hierparse_tags`.

    column: `upos` or `xpos`. The ids are in the namespace `given_upos` or `given_xpos`.
    """

    def __init__(self, column: str) -> None:
        if column not in TOKEN_FEATURES:
            raise ConfigurationError(f"column must be upos or xpos, not {column!r}")
        super().__init__(f"given_{column}", feature_name=TOKEN_FEATURES[column])


def required_tags(vocab: Vocabulary) -> list[str]:
    """The columns that the model takes as input, and in which every training word had a tag."""
    given = [column for column in TOKEN_FEATURES if f"given_{column}" in vocab.get_namespaces()]
    return [c for c in given if BLANK not in vocab.get_token_to_index_vocabulary(f"given_{c}")]


def require_given_tags(sentences: list[Sentence], vocab: Vocabulary) -> None:
    for column in required_tags(vocab):
        require_tags(sentences, column)
