from allennlp.common import Lazy
from allennlp.common.checks import check_dimensions_match
from allennlp.modules import Seq2SeqEncoder


def build_encoder(encoder: Lazy[Seq2SeqEncoder], input_dim: int) -> Seq2SeqEncoder:
    """Construct an encoder, with its input size filled in unless the config gives one."""
    built = encoder.construct(input_dim=input_dim, input_size=input_dim)
    check_dimensions_match(input_dim, built.get_input_dim(), "size given", "encoder's input size")
    return built
