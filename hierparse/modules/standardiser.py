from torch import Tensor, nn


class Standardiser(nn.BatchNorm1d):
    """Brings each feature of (words, dim) to mean 0 and variance 1, as measured in training."""

    def __init__(self, dim: int) -> None:
        super().__init__(dim, affine=False)

    def forward(self, words: Tensor) -> Tensor:
        if self.training and len(words) > 1:  # one word has no variance to measure
            return super().forward(words)
        assert self.running_mean is not None and self.running_var is not None
        return (words - self.running_mean) * (self.running_var + self.eps).rsqrt()
