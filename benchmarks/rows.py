"""Every training run behind the docs. In a path, {data} and {runs} stand for those folders."""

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
    metrics: tuple[str, ...] = ("UPOS", "UAS", "LAS")
    tagged_in: str | None = None  # a folder under runs/ that replaces the treebank as input
    from_text: bool = False  # whether it is also scored from raw text

    def inputs(self, data: Path) -> Path:
        return RUNS / self.tagged_in if self.tagged_in else data / "treebanks" / str(self.treebank)

    def environment(self, data: Path) -> dict[str, str]:
        splits = {"TRAIN_PATH": "train.conllu", "DEV_PATH": "dev.conllu"}
        return {name: str(self.inputs(data) / file) for name, file in splits.items()} | {
            name: value.format(data=data, runs=RUNS) for name, value in self.variables.items()
        }


EWT = "{data}/treebanks/en_ewt_2.16"
TREES = ("UAS", "LAS")
VECTORS = {"VECTORS_PATH": "{data}/vectors/hu.word2vec.100d.txt.gz"}
SUPPLIED_ELMO = {"ELMO_PATH": "{data}/elmo/hu"}
ENGLISH = {"ELMO_PATH": "{data}/elmo/en", "VECTORS_PATH": "{data}/vectors/en.word2vec.100d.txt.gz"}
# These need benchmarks/prepare_raw_text.py, and then the two biLM rows.
RAW_TEXT = {"TRAIN_PATH": "{runs}/raw/train.txt", "DEV_PATH": "{runs}/raw/dev.txt"}
FASTTEXT = {"FASTTEXT_PATH": "{runs}/raw/fasttext.bin"}
OWN_ELMO = {
    "ELMO_PATH": "{runs}/bilm_characters/model.tar.gz",
    "WORD_ELMO_PATH": "{runs}/bilm_words/model.tar.gz",
}


def on_a_cpu(steps_an_epoch: int, patience: int) -> dict[str, Any]:
    """Liu et al.'s 30,000 steps of 5,000 words would take days; small batches learn sooner."""
    return {
        "data_loader.batch_sampler.max_words": 500,
        "data_loader.batch_sampler.min_batches": steps_an_epoch,
        "trainer.moving_average": {"type": "exponential", "decay": 0.998},
        "trainer.patience": patience,
    }


TAGGER, PARSER = on_a_cpu(100, patience=2), on_a_cpu(400, patience=2)
TABLE_4 = ("basic", "characters", "pos", "hierarchical")
CHINESE = {"trainer.num_epochs": 18}
TABLE_5 = {"trainer.num_epochs": 20}

FROM_TEXT = {
    "hu": "hu_szeged",
    "sequoia": "fr_sequoia",
    "zh": "zh_gsd_text",
    "cop": "cop_scriptorium",
}

ELMO_PAIRS = {
    "hu_szeged": SUPPLIED_ELMO | VECTORS,
    "en_gum": ENGLISH,
    "en_lines": ENGLISH,
    "en_ewt": ENGLISH,
}

# The taggers of benchmarks/jackknife.py.
JACKKNIFES = {
    "hu": Row(
        "liu2019/tagger_elmo.jsonnet", "hu_szeged", VECTORS | SUPPLIED_ELMO, TAGGER, ("UPOS",)
    ),
    "gum": Row(
        "liu2019/tagger.jsonnet",
        "en_gum",
        ENGLISH,
        TAGGER | {"trainer.num_epochs": 5},
        ("UPOS", "XPOS"),
    ),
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
            "trainer.callbacks.2.data_loader.passes": 6,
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
            "trainer.callbacks": [{"type": "hierparse_calibration"}],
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
    "plain_hu": Row("lib/joint.libsonnet"),
    "plain_own_elmo_hu": Row("../benchmarks/plain_elmo.jsonnet", variables=OWN_ELMO),
    "bilm_characters": Row("bilm_cpu.jsonnet", None, RAW_TEXT),
    "bilm_words": Row("bilm_cpu_words.jsonnet", None, RAW_TEXT),
    "liu_tagger": Row(
        "liu2019/tagger.jsonnet", variables=VECTORS, overrides=TAGGER, metrics=("UPOS",)
    ),
    # The parsers need benchmarks/jackknife.py, which also scores the ELMo tagger.
    **{
        f"liu_{name}": Row(
            f"liu2019/{name}.jsonnet",
            "hu_szeged",
            VECTORS | SUPPLIED_ELMO,
            PARSER,
            tagged_in="jackknife_hu",
        )
        for name in ("parser", "parser_elmo")
    },
    **{
        f"{side}_elmo_{treebank}": Row(f"../benchmarks/{side}_elmo.jsonnet", treebank, variables)
        for treebank, variables in ELMO_PAIRS.items()
        for side in ("without", "with")
    },
    **{
        f"table5_{name}": Row(
            f"liu2019/table5_{name}.jsonnet", "hu_szeged", VECTORS | FASTTEXT | OWN_ELMO, TABLE_5
        )
        for name in ("word2vec", "fasttext", "character_cnn", "character_elmo", "word_elmo")
    },
    **{
        f"wang_chang_{name}_zh": Row(f"wang_chang/{name}.jsonnet", "zh_gsd", {}, CHINESE, TREES)
        for name in TABLE_4
    },
    # These need benchmarks/jackknife.py.
    **{
        f"wang_chang_{name}_gum": Row(
            f"wang_chang/{name}.jsonnet", "en_gum", ENGLISH, {}, TREES, "jackknife_gum"
        )
        for name in TABLE_4
    },
    # With the vocabulary of the rows above, so that only the vectors differ.
    "wang_chang_vectors_gum": Row(
        "wang_chang/pretrained.jsonnet",
        "en_gum",
        ENGLISH,
        {"vocabulary.min_count.tokens": 2},
        TREES,
        "jackknife_gum",
    ),
    **{
        f"wang_chang_{decoder}_hu": Row(
            "wang_chang/upos.jsonnet",
            "hu_szeged",
            {},
            {"model.decoder": decoder, "trainer.num_epochs": 30},
            TREES,
        )
        for decoder in ("eisner", "mst")
    },
}
