"""The training runs behind results.md. In a path, {data} stands for the data folder."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Row:
    config: str
    treebank: str = "hu_szeged"
    variables: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, Any] = field(default_factory=dict)
    from_text: bool = False  # whether it is also scored from raw text

    def environment(self, data: Path) -> dict[str, str]:
        splits = {"TRAIN_PATH": "train.conllu", "DEV_PATH": "dev.conllu"}
        folder = data / "treebanks" / self.treebank
        return {name: str(folder / file) for name, file in splits.items()} | {
            name: value.format(data=data) for name, value in self.variables.items()
        }


VECTORS = {"VECTORS_PATH": "{data}/vectors/hu.word2vec.100d.txt.gz"}
SUPPLIED_ELMO = {"ELMO_PATH": "{data}/elmo/hu"}

FROM_TEXT = {
    "hu": "hu_szeged",
    "sequoia": "fr_sequoia",
    "zh": "zh_gsd_text",
    "cop": "cop_scriptorium",
}

ROWS = {
    **{
        f"text_{name}": Row("default.jsonnet", treebank, from_text=True)
        for name, treebank in FROM_TEXT.items()
    },
    "compact_hu": Row("compact.jsonnet", from_text=True),
    "compact_sequoia": Row("compact.jsonnet", "fr_sequoia"),
    "elmo_hu": Row("elmo.jsonnet", variables=SUPPLIED_ELMO | VECTORS, from_text=True),
    "transformer_hu": Row(
        "transformer.jsonnet",
        variables={"TRANSFORMER": "FacebookAI/xlm-roberta-base"},
        from_text=True,
    ),
}
