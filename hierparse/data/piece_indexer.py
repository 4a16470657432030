from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers import PretrainedTransformerMismatchedIndexer

_BYTE_LEVEL_SPACE = "Ġ"


@TokenIndexer.register("hierparse_pieces")
class PieceIndexer(PretrainedTransformerMismatchedIndexer):
    """Splits words into a transformer's pieces. Registered as `hierparse_pieces`.

    It is AllenNLP's `pretrained_transformer_mismatched`, with the same arguments, except that a
    byte-level tokenizer such as RoBERTa's gets a space before each word, as in running text.
    `add_prefix_space` would do that for some of them, and makes other tokenizers load differently.

    model_name: a name on the hub, or a folder.
    namespace: where AllenNLP lists the pieces.
    max_length: longer sentences are cut into segments of this many pieces.
    tokenizer_kwargs: arguments for the Hugging Face tokenizer.
    """

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        if _BYTE_LEVEL_SPACE in "".join(self._tokenizer.tokenize("a a")):
            tokens = [Token(f" {token.text}") for token in tokens]
        return super().tokens_to_indices(tokens, vocabulary)
