"""The training runs behind results.md. In a path, {data} and {runs} stand for those folders."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.records import RUNS


@dataclass(frozen=True)
class Row:
    config: str
    treebank: str | None = "hu_szeged"
    variables: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, Any] = field(default_factory=dict)
    from_text: bool = False  # whether it is also scored from raw text

    def environment(self, data: Path) -> dict[str, str]:
        splits = {"TRAIN_PATH": "train.conllu", "DEV_PATH": "dev.conllu"}
        folder = data / "treebanks" / str(self.treebank)
        return {name: str(folder / file) for name, file in splits.items()} | {
            name: value.format(data=data, runs=RUNS) for name, value in self.variables.items()
        }


EWT = "{data}/treebanks/en_ewt_2.16"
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
    "teacher_ewt": Row(
        "../benchmarks/teacher.jsonnet",
        "en_ewt_2.16",
        {"TRANSFORMER": "FacebookAI/roberta-base"},
        {
            "trainer.num_epochs": 10,
            "trainer.optimizer.lr": 0.005,
            "trainer.optimizer.weight_decay": 0.3,
            "trainer.tokenizer.data_loader.passes": 6,
            "model.text_field_embedder.token_embedders.tokens.parts.transformer.layers": 10,
            # The student takes its lemmas from the treebank alone.
            "model.tagger.columns": ["upos", "xpos", "feats"],
            "model.tagger.loss_weights": {"feats": 0.5},
        },
    ),
    # This needs its teacher, and then benchmarks/silver.py.
    "distilled_ewt": Row(
        "../benchmarks/bundled.jsonnet",
        "en_ewt_2.16",
        {"SILVER_PATH": "{runs}/silver_ewt/*.conllu"},
    ),
    # The bundled model's last step: a gentle pass over the treebank alone.
    "settled_ewt": Row(
        "finetune.jsonnet",
        "en_ewt_2.16",
        {"MODEL_PATH": "{runs}/distilled_ewt/model.tar.gz"},
        {
            "trainer.num_epochs": 1,
            "trainer.optimizer.lr": 0.0005,
            **{f"trainer.{name}": None for name in ("tokenizer", "agreement", "holding")},
        },
    ),
    # How the bundled model's tokenizer was made: half as wide as compact's, for speed, and trained
    # for longer. It needs benchmarks/remove_possessives.py.
    "tokenizer_ewt": Row(
        "tokenizer.jsonnet",
        None,
        {"TRAIN_PATH": "{runs}/ewt_for_tokenizer.conllu", "DEV_PATH": f"{EWT}/dev.conllu"},
        {"model.hidden_dim": 30, "model.layers": 1, "data_loader.passes": 40},
    ),
}
