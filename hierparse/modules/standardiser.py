from torch import Tensor, nn


class Standardiser(nn.BatchNorm1d):
    """Brings each feature of (words, dim) to mean 0 and variance 1, as measured in training."""

    def __init__(self, dim: int) -> None:
        super().__init__(dim, affine=False)

    def forward(self, words: Tensor) -> Tensor:
        if len(words) == 1:  # which has no variance to measure
            return nn.functional.batch_norm(words, self.running_mean, self.running_var)
        return super().forward(words)
