from dataclasses import dataclass, field
from typing import Any

# What a message says of a file that a biLM cannot be read from.
UNFIT = "it is cut off, damaged or does not match the model"


@dataclass(frozen=True)
class Architecture:
    """The sizes of a biLM. The defaults are those of Liu et al.

    projection_dim: the size of each direction's output.
    cell_dim: the size of each LSTM's cell.
    layers: the number of LSTM layers.
    cell_clip: the limit on the values in an LSTM's cell; 0 turns clipping off.
    projection_clip: the limit on the values in an LSTM's output; 0 turns clipping off.
    word_dim: the size of the word embedding; 0 removes it.
    character_dim: the size of the character embedding; 0 removes the character CNN.
    max_characters: the longest word that the CNN reads, with its two boundary symbols.
    filters: each convolution's width and count.
    highway_layers: the number of highway layers above the CNN.
    activation: the CNN's activation, `relu` or `tanh`.
    """

    projection_dim: int = 512
    cell_dim: int = 4096
    layers: int = 2
    cell_clip: float = 3.0
    projection_clip: float = 3.0
    word_dim: int = 100
    character_dim: int = 50
    max_characters: int = 50
    filters: list[list[int]] = field(
        default_factory=lambda: [[1, 32], [2, 32], [3, 64], [4, 128], [5, 256], [6, 512], [7, 1024]]
    )
    highway_layers: int = 2
    activation: str = "relu"

    def __post_init__(self) -> None:
        if not self.word_dim and not self.character_dim:
            raise ValueError("word_dim and character_dim cannot both be 0")
        if self.activation not in ("relu", "tanh"):
            raise ValueError(f"activation must be relu or tanh, not {self.activation!r}")
        if self.character_dim and any(width > self.max_characters for width, _ in self.filters):
            raise ValueError("a filter is wider than max_characters")

    @classmethod
    def from_manylangs(cls, config: dict[str, Any]) -> "Architecture":
        encoder, tokens = config["encoder"], config["token_embedder"]
        if (encoder["name"].lower(), tokens["name"].lower()) != ("elmo", "cnn"):
            raise ValueError("only the `elmo` encoder over the `cnn` token embedder is supported")
        return cls(
            projection_dim=encoder["projection_dim"],
            cell_dim=encoder["dim"],
            layers=encoder["n_layers"],
            cell_clip=encoder["cell_clip"] or 0,
            projection_clip=encoder["proj_clip"] or 0,
            word_dim=tokens["word_dim"],
            character_dim=tokens["char_dim"],
            max_characters=tokens["max_characters_per_token"],
            filters=tokens["filters"],
            highway_layers=tokens["n_highway"],
            activation=tokens["activation"].lower(),
        )

    @classmethod
    def from_original(cls, options: dict[str, Any]) -> "Architecture":
        lstm, cnn = options["lstm"], options["char_cnn"]
        if not lstm["use_skip_connections"]:
            raise ValueError("only models with use_skip_connections are supported")
        return cls(
            projection_dim=lstm["projection_dim"],
            cell_dim=lstm["dim"],
            layers=lstm["n_layers"],
            cell_clip=lstm["cell_clip"] or 0,
            projection_clip=lstm["proj_clip"] or 0,
            word_dim=0,
            character_dim=cnn["embedding"]["dim"],
            max_characters=cnn["max_characters_per_token"],
            filters=cnn["filters"],
            highway_layers=cnn["n_highway"],
            activation=cnn["activation"],
        )
