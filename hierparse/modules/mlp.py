from torch import nn

from hierparse.modules.dropout import SharedDropout
from hierparse.modules.linear import Linear


class Mlp(nn.Sequential):
    """One leaky-ReLU layer over (batch, words, dim), with dropout on its output."""

    def __init__(self, input_dim: int, output_dim: int, dropout: float) -> None:
        linear = Linear(input_dim, output_dim)
        nn.init.orthogonal_(linear.weight)
        nn.init.zeros_(linear.bias)
        super().__init__(linear, nn.LeakyReLU(0.1), SharedDropout(dropout))
