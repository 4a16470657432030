"""Rewrites the tables between `<!-- table: NAME -->` and `<!-- end -->` from benchmarks/results/.

python -m benchmarks.tables
"""

import json
import re
from functools import reduce
from pathlib import Path

from benchmarks.records import RESULTS, ROOT
from benchmarks.rows import FROM_TEXT
from hierparse.experiments.study import tables as study_tables

PAGES = [
    ROOT / "README.md",
    ROOT / "docs/results.md",
    ROOT / "docs/paper-results.md",
    ROOT / "docs/languages.md",
    ROOT / "docs/raw-text.md",
    ROOT / "docs/enhanced.md",
    ROOT / "docs/speed.md",
    ROOT / "hierparse/bundled/SMALL_MODELS_CARD.md",
    ROOT / "hierparse/bundled/MODEL_CARD.md",
]

DECIMALS = {"processor_minutes": 0, "perplexity": 0}
DECIMALS |= {"hierparse": 0, "peer": 0}

TREES = {"UAS": "test.UAS", "LAS": "test.LAS"}
UNKNOWN_TREES = {"unknown UAS": "test.unknown.UAS", "unknown LAS": "test.unknown.LAS"}
BY_KIND_OF_WORD = {
    "UPOS": "test.UPOS",
    "known": "test.known.UPOS",
    "unknown": "test.unknown.UPOS",
    "LAS": "test.LAS",
    "known ": "test.known.LAS",
    "unknown ": "test.unknown.LAS",
}

TEXT_ROWS = {treebank: f"text_{name}" for name, treebank in FROM_TEXT.items()}
TEXT_METRICS = ("Words", "Sentences", "UPOS", "Lemmas", "UFeats", "UAS", "LAS")
FROM_TEXT_COLUMNS = {metric: f"test.from_text.{metric}" for metric in TEXT_METRICS}
FROM_TEXT_COLUMNS["LAS from gold words"] = "test.LAS"
HUNGARIAN_ROWS = {"compact": "compact_hu", "default": "text_hu"}
HUNGARIAN_ROWS |= {"elmo": "elmo_hu", "transformer": "transformer_hu"}

# For each table, its columns as paths into a result, and its rows as names of results.
TABLES = {
    "text": (FROM_TEXT_COLUMNS, TEXT_ROWS),
    "configs": (
        {metric: FROM_TEXT_COLUMNS[metric] for metric in ("UPOS", "Lemmas", "UFeats", "LAS")}
        | {"LAS from gold words": "test.LAS", "minutes": "processor_minutes"},
        {f"`{name}`": row for name, row in HUNGARIAN_ROWS.items()},
    ),
    "int8": (
        {
            "floats": "floats.LAS",
            "8 bits": "int8.LAS",
            "floats, from raw text": "floats.LAS_from_text",
            "8 bits, from raw text": "int8.LAS_from_text",
        },
        {
            "the bundled model": "int8_bundled",
            "`default.jsonnet` on hu_szeged": "int8_text_hu",
        },
    ),
    "hungarian_student": (
        {metric: metric for metric in TEXT_METRICS[2:]},
        {"the teacher": "distilling.teacher", "the student": "distilling.student"},
    ),
    "fine_tuning": (
        {f"fr_spoken {metric}": f"fr_spoken.{metric}" for metric in ("UPOS", "LAS")}
        | {f"fr_sequoia {metric}": f"fr_sequoia.{metric}" for metric in ("UPOS", "LAS")},
        {
            "the fr_sequoia model": "fine_tuning.unchanged",
            "`default.jsonnet` on the 100 alone": "fine_tuning_alone.default",
            "the fr_sequoia model, fine-tuned": "fine_tuning.finetune",
        },
    ),
    "new_language": (
        {metric: metric for metric in TEXT_METRICS[2:]},
        {"by transfer": "multilingual_hu.transfer", "fine-tuned": "multilingual_hu.tuned"},
    ),
    "little_data": (
        {"LAS": "LAS", "Words from raw text": "Words", "mean confidence": "confidence"}
        | {"words with the right arc": "accuracy"},
        {"the bundled model": "little_data.0"}
        | {f"fine-tuned on {count}": f"little_data.{count}" for count in (5, 30)},
    ),
    "review": (
        {"planted": "planted", "found": "found"},
        {"UPOS": "review.upos", "heads": "review.head", "relations": "review.deprel"}
        | {"all": "review.all"},
    ),
    "elmo_pairs": (
        BY_KIND_OF_WORD,
        {
            f"{treebank}, {side} ELMo": f"{side}_elmo_{treebank}"
            for treebank in ("hu_szeged", "en_gum", "en_lines", "en_ewt")
            for side in ("without", "with")
        },
    ),
    "bilms": (
        {"perplexity": "dev_during_training.perplexity"},
        {"`bilm_cpu.jsonnet`": "bilm_characters", "`bilm_cpu_words.jsonnet`": "bilm_words"},
    ),
    "table5": (
        BY_KIND_OF_WORD,
        {
            name: f"table5_{name.lower().replace(' ', '_')}"
            for name in ("word2vec", "fastText", "character CNN", "character ELMo", "word ELMo")
        },
    ),
    "wang_chang_english": (
        TREES | UNKNOWN_TREES,
        {
            "basic": "wang_chang_basic_gum",
            "+characters": "wang_chang_characters_gum",
            "+POS": "wang_chang_pos_gum",
            "+POS+characters": "wang_chang_hierarchical_gum",
        },
    ),
    "decoders": (TREES, {"Eisner": "wang_chang_eisner_hu", "MST": "wang_chang_mst_hu"}),
    "confidence": (
        {"calibration error": "error", "change in LAS with minimum risk": "minimum_risk"},
        {
            "the bundled English model": "confidence.English",
            "the bundled German model": "confidence.German",
        },
    ),
    "tag_confidence": (
        {"UPOS": "upos", "features": "feats", "lemmas": "lemma"},
        {f"`{code}`": f"tag_confidence.{code}" for code in "en ar de fi fr hi ko ru tr zh".split()},
    ),
    "enhanced": (
        {"ELAS from gold trees": "gold_trees", "ELAS from raw text": "raw_text"}
        | {"LAS from raw text": "LAS"},
        {f"`{code}`": f"enhanced.{code}" for code in "en cs lv nl sv".split()},
    ),
    "decoder_speed": (
        {"hierparse": "hierparse", "peer": "peer", "ratio": "ratio"},
        {
            f"{label}, {words} words": f"speed_decoders.{label.lower()}_{words}"
            for label in ("MST", "Eisner")
            for words in (25, 100)
        },
    ),
    "fiction": (
        {
            "lemmas that are no words, in 10,000": "strange_lemmas",
            "sentences that straight quotes change (%)": "changed_by_quotes",
            "speech tags cut off (%)": "cut_off_speech_tags",
            "validator's errors in 100 sentences": "validation_errors",
        },
        {"fiction": "fiction"},
    ),
    "bundled": (
        {metric: metric for metric in (*TEXT_METRICS[:3], "XPOS", *TEXT_METRICS[3:])},
        {"raw text": "students.en.test", "gold words": "students.en.test_from_words"},
    ),
}


TABLES["peers"] = (
    {
        f"{peer}: {metric}": f"{peer}.{metric}"
        for peer in ("Stanza", "UDPipe 1")
        for metric in ("Words", "Sentences", "Lemmas", "UFeats", "LAS")
    },
    {treebank: f"published.{treebank}" for treebank in TEXT_ROWS},
)

# For each table, where each row has the LAS of hierparse, Stanza and UDPipe 1.
_BESIDE_PEERS = {
    "ready_made": {
        "English": ("students.en.test", "published.en_ewt.Stanza", "published.en_ewt.UDPipe 1"),
        **{
            f"mean of the {count} languages that {peer} reports": (
                f"multilingual.against.{peer}.ours",
                *(f"multilingual.against.{p}.theirs" * (p == peer) for p in ("Stanza", "UDPipe 1")),
            )
            for peer, count in (("Stanza", 45), ("UDPipe 1", 32))
        },
    },
    "recipe": {
        label: (
            f"{TEXT_ROWS[treebank]}.test.from_text",
            *(f"published.{treebank}.{peer}" for peer in ("Stanza", "UDPipe 1")),
        )
        for label, treebank in (("Hungarian-Szeged", "hu_szeged"), ("French-Sequoia", "fr_sequoia"))
    },
}

# In these, a row has a path for each cell.
CELL_BY_CELL = {
    name: (
        ["hierparse", "Stanza", "UDPipe 1"],
        {label: [path and f"{path}.LAS" for path in row] for label, row in rows.items()},
    )
    for name, rows in _BESIDE_PEERS.items()
}


def _beside_peer(
    result: str, peer: str, rows: dict[str, tuple[str, str]], ours: str = "hierparse"
) -> tuple[list[str], dict[str, list[str]]]:
    """Two speeds and their ratio. Each row names two systems of the result."""
    return [f"{ours}, words/s", f"{peer}, words/s", "ratio"], {
        label: [
            *(f"{result}.words_per_second.{system}" for system in pair),
            f"{result}.ratios.{'/'.join(pair)}",
        ]
        for label, pair in rows.items()
    }


CELL_BY_CELL["spacy"] = (
    ["hierparse, words/s", "spaCy, words/s", "ratio", "ratio without VNNI"],
    {
        label: [
            *(f"speed_spacy_vnni.{row}.{what}" for what in ("ours", "spacy", "ratio")),
            f"speed_spacy_avx2.{row}.ratio",
        ]
        for row, label in {
            "web": "English, web text",
            "fiction": "English, fiction",
            "wikipedia": "English, Wikipedia and news",
            "fr": "French",
            "de": "German",
            "es": "Spanish",
            "multilingual": "German, with the multilingual model",
        }.items()
    },
)
TABLES["interfaces"] = (
    {"one sentence, ms": "milliseconds"}
    | {"10,000 sentences as documents, words/s": "short", "a million words, words/s": "long"},
    {
        label: f"speed_interfaces.{name}"
        for name, label in {
            "command": "`hierparse parse`, with its start-up",
            "parser": "`Parser.parse_texts`",
            "spacy": "the spaCy component",
            "service": "the service's `/parse`, with confidence",
        }.items()
    },
)
TABLES["process"] = (
    {"one sentence, s": "seconds", "words of the corpus": "words", "peak memory, MB": "megabytes"},
    {f"`{name}`": f"speed_process.{name}" for name in ("english", "german", "multilingual")},
)
CELL_BY_CELL["service"] = (
    ["measured"],
    {
        "requests a second, from 32 clients": ["speed_service.requests_per_second"],
        "that speed, as a share of file to file": ["speed_service.share_of_file_to_file"],
        "answers compared with `Parser`'s": ["speed_service.answers_compared"],
        "answers that differ": ["speed_service.answers_that_differ"],
    },
)
TABLES["spacy_scores"] = (
    {metric: metric for metric in ("UPOS", "Lemmas", "LAS")},
    {"spaCy's French": "spacy_scores.fr.spacy", "spaCy's Spanish": "spacy_scores.es.spacy"},
)
CELL_BY_CELL["supar"] = _beside_peer(
    "speed_supar",
    "SuPar",
    {
        "an `--int8` export": ("large_export", "supar"),
        "an archive": ("large_archive", "supar"),
    },
)
CELL_BY_CELL["cores"] = _beside_peer(
    "speed_cores",
    "compared with",
    {
        "`parse` on two cores, against one": ("two_cores", "one_core"),
        "`convert` to a workbook, against `parse`": ("xlsx", "parse"),
        "`convert` to a page, against `parse`": ("html", "parse"),
    },
    ours="the command",
)
CELL_BY_CELL["elmo_speed"] = _beside_peer(
    "speed_elmo",
    "`elmoformanylangs`",
    {
        "an export": ("floats", "elmoformanylangs"),
        "an `--int8` export": ("int8", "elmoformanylangs"),
    },
)

_CORRECTED = [(metric, part) for metric in ("Words", "Sentences") for part in ("dev", "test")]
CELL_BY_CELL["corrections"] = (
    [f"{metric} on {part}" for metric, part in _CORRECTED],
    {
        label: [f"corrections.means.{part}.{way}.{metric}" for metric, part in _CORRECTED]
        for label, way in {"no step": "network", "all steps": "all", "as chosen": "chosen"}.items()
    },
)
CELL_BY_CELL["detection"] = (
    ["`auto`"],
    {
        "sentences": ["detection.sentences"],
        "right (%)": ["detection.right"],
        "wrongly English (%)": ["detection.wrongly_english"],
        "not told (%)": ["detection.not_told"],
        "time against a named language, on English sentences": ["detection.time_against_named.en"],
        "the same on German sentences": ["detection.time_against_named.de"],
    },
)
CELL_BY_CELL["memory"] = (
    ["MB"],
    {
        "a process with one language's `Parser`": ["memory.parsers.first"],
        "each further language's `Parser`, as the mean of 18": ["memory.parsers.each_further"],
        "the service at its largest, while asked for all 65 languages": ["memory.service.largest"],
        "the service afterwards, with the detector loaded": ["memory.service.with_detector"],
    },
)
_COSTLY_REQUESTS = json.loads((RESULTS / "service_limits.json").read_text())["memory"]
CELL_BY_CELL["service_limits"] = (
    ["measured"],
    {f"{name} (MB)": [f"service_limits.memory.{name}.megabytes"] for name in _COSTLY_REQUESTS}
    | {"the longest wait (s)": ["service_limits.longest_wait_seconds"]},
)

LANGUAGE_METRICS = {metric: metric for metric in TEXT_METRICS if metric != "UAS"}
PEERS = ("Stanza", "UDPipe 2", "UDPipe 1")
LANGUAGES = json.loads((RESULTS / "multilingual.json").read_text())["languages"]
TABLES["languages"] = (
    {"training words": "words"} | LANGUAGE_METRICS | {peer: peer for peer in PEERS},
    {
        f"{its['name']} (`{code}`)": f"multilingual.languages.{code}"
        for code, its in sorted(LANGUAGES.items(), key=lambda pair: pair[1]["name"])
    },
)
STUDENTS = json.loads((RESULTS / "students.json").read_text())
CELL_BY_CELL["students"] = (
    ["MB", *LANGUAGE_METRICS, "the teacher's LAS"],
    {
        f"`{its['name']}`": [
            f"students.{code}.megabytes",
            *(f"students.{code}.test.{metric}" for metric in LANGUAGE_METRICS),
            f"multilingual.languages.{code}.LAS",
        ]
        for code, its in sorted(STUDENTS.items(), key=lambda pair: pair[1]["name"])
        if code != "en"
    },
)
TABLES["language_means"] = (
    LANGUAGE_METRICS,
    {
        label: f"multilingual.against.{peer}.{whose}"
        for peer in PEERS
        for label, whose in [(peer, "theirs"), (f"hierparse, on {peer}'s languages", "ours")]
    },
)


def cell(path: str) -> str:
    name, *keys = path.split(".")
    value = reduce(dict.__getitem__, keys, json.loads((RESULTS / f"{name}.json").read_text()))
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.{DECIMALS.get(keys[-1], 2)}f}"


def study_table(name: str, kind: str) -> str:
    """A table of a study's report. That of `kinds` has the second system against the first."""
    report = json.loads((RESULTS / f"study_{name}.json").read_text())
    match kind:
        case "kinds":
            whole = report.get("pooled") or next(iter(report["treebanks"].values()))
            found = study_tables.kinds_gains_table(whole, 0, report["metrics"], "")
        case "correlations":
            found = study_tables.correlations_table(report["across_treebanks"][0])
        case _:
            found = getattr(study_tables, f"{kind}_table")(report)
    return found.as_markdown()


def table(name: str) -> str:
    if ":" in name:
        return study_table(*name.split(":"))
    if name in CELL_BY_CELL:
        columns, paths = CELL_BY_CELL[name]
    else:
        columns, rows = TABLES[name]
        paths = {k: [f"{result}.{p}" for p in columns.values()] for k, result in rows.items()}
    lines = [["", *map(str.strip, columns)], ["---", *["---:"] * len(columns)]]
    lines += ([label, *(path and cell(path) for path in row)] for label, row in paths.items())
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def with_tables(page: Path) -> str:
    marked = re.compile(r"(<!-- table: ([\w:]+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda m: m[1] + table(m[2]) + m[3], page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_tables(page), encoding="utf-8")
