"""Tiny studies, whose reports are checked against their predictions."""

import csv
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import distributed
import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import stats

from hierparse import Parser
from hierparse.commands import main
from hierparse.experiments.study.plan import plan_study
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.running_text import running_text
from tests.support import CONFIGS, DEV, ROOT, TINY, TRAIN

SPLITS = {"train": str(TRAIN), "dev": str(DEV), "test": str(DEV)}
ODD_NAME = "50% *of* <a_b> | c"


def write_study(folder, body):
    path = folder / "study.jsonnet"
    path.write_text(
        f"local steps = import '{CONFIGS}/lib/steps.libsonnet';"
        f"local study = import '{CONFIGS}/lib/study.libsonnet';"
        f"local tiny = import '{ROOT}/tests/tiny_studies.libsonnet';"
        f"local config = '{TINY}', splits = {json.dumps(SPLITS)};\n{body}"
    )
    return path


def experiment(study, folder, *options):
    return main(["experiment", str(study), "-s", str(folder), *options])


def report_in(folder):
    return json.loads((folder / "report.json").read_bytes())


def runs_in(folder):
    with open(folder / "runs.tsv", encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def receipts_in(folder):
    return {path.parent.name: path.stat().st_mtime_ns for path in folder.glob("*/*/finished.json")}


def values(path, *columns):
    """Those of each word."""
    sentences = read_treebank(path)
    return [row for s in sentences for row in zip(*map(s.column, columns), strict=True)]


def is_right(prediction, gold, *columns):
    """For each word. Relations count without their subtypes."""
    ours, right = (
        [[v.partition(":")[0] for v in row] for row in values(p, *columns)]
        for p in (prediction, gold)
    )
    return np.array([a == b for a, b in zip(ours, right, strict=True)])


def test_lius_study_goes_from_raw_text_to_elmos_gain(tmp_path, monkeypatch, capsys):
    (tmp_path / "raw.txt").write_text(running_text(read_treebank(TRAIN)))
    paths = {"TRAIN": TRAIN, "DEV": DEV, "TEST": DEV, "TEXT": tmp_path / "raw.txt"}
    for name, path in paths.items():
        monkeypatch.setenv(f"{name}_PATH", str(path))
    folder = tmp_path / "study"
    assert experiment(write_study(tmp_path, "tiny.liu2019"), folder) == 0
    assert (folder / "report.md").read_text("utf-8") in capsys.readouterr().out

    (tokens,) = folder.glob("jobs/tokens-*")
    text = (tokens / "train.txt").read_text() + (tokens / "dev.txt").read_text()
    assert sorted("".join(text.split())) == sorted("".join(paths["TEXT"].read_text().split()))
    assert " .\n" in text
    # Two taggers for the folds, and one that serves both the jackknife and its system.
    assert len(list(folder.glob("jobs/tagger_elmo-*"))) == 3
    assert len(list(folder.glob("jobs/bilm_cpu-*"))) == 1

    gold, (without, with_elmo) = list(read_treebank(DEV)), runs_in(folder)
    tagger, parser = (folder / path for path in without["models"].split())
    elmo_tagger = folder / with_elmo["models"].split()[0]
    tagged, parsed = (
        Parser.load(tagger).annotate(gold),
        Parser.load(elmo_tagger, parser).annotate(gold),
    )
    for predicted, tags, tree in zip(
        read_treebank(folder / without["prediction"]), tagged, parsed, strict=True
    ):
        assert predicted.column("upos") == tags.column("upos")
        assert predicted.column("head") == tree.column("head")
        assert set(predicted.column("lemma")) == {"_"}
    (pair,) = report_in(folder)["treebanks"]["train"]["comparisons"]
    before, after = (
        is_right(folder / run["prediction"], DEV, "upos") for run in (without, with_elmo)
    )
    assert pair["groups"]["all"]["UPOS"]["gain"] == pytest.approx(
        100 * (after.mean() - before.mean())
    )
    assert 0 < pair["groups"]["all"]["LAS"]["p"] <= 1 and "unknown_not_in_lm" in pair["groups"]


def test_lius_table_5_runs_on_text_that_is_tokenised(tmp_path, raw_text):
    treebanks = {"en": SPLITS | {"text": str(raw_text), "tokenizer": None}}
    body = f"tiny.liu2019_table5 {{ treebanks:: {json.dumps(treebanks)} }}"
    assert experiment(write_study(tmp_path, body), tmp_path / "study") == 0
    systems = report_in(tmp_path / "study")["treebanks"]["en"]["runs"]["systems"]
    assert [set(system["scores"]) for system in systems.values()] == [{"UPOS", "LAS"}] * 5


def test_wang_and_changs_study_gives_spreads_and_warns_of_short_runs(tmp_path):
    study = write_study(tmp_path, "tiny.wang_chang { treebanks:: { en: splits } }")
    assert experiment(study, folder := tmp_path / "study", "--workers", "2") == 0
    known = set(values(TRAIN, "form"))
    is_unknown = np.array([form not in known for form in values(DEV, "form")])
    is_word = np.array([tag != ("PUNCT",) for tag in values(DEV, "upos")])
    report, runs = report_in(folder), runs_in(folder)
    for name, system in report["treebanks"]["en"]["runs"]["systems"].items():
        paths = [folder / run["prediction"] for run in runs if run["system"] == name]
        assert len({path.read_text() for path in paths}) == 2
        scores = [100 * is_right(path, DEV, "head")[is_unknown & is_word].mean() for path in paths]
        expected = {"mean": np.mean(scores), "deviation": np.std(scores, ddof=1)}
        assert system["groups"]["unknown"]["UAS"] == pytest.approx(expected)
        assert set(system["scores"]) == {"UAS", "LAS"}
    assert len(report["warnings"]) == 8
    for page in ("report.md", "report.tex", "report.html"):
        assert "never trained on the margin loss" in (folder / page).read_text("utf-8")


def two_systems(treebanks, epochs=6):
    return f"""study {{
      treebanks:: {json.dumps(treebanks)},
      systems(treebank)::
        local models(changes) = [steps.model(config, treebank, overrides=changes)];
        [
          steps.system('short', models({{ 'trainer.num_epochs': 1 }})),
          steps.system('{ODD_NAME}', models({{ 'trainer.num_epochs': {epochs} }})),
        ],
    }}"""


def test_figures_are_pooled_and_correlated_over_treebanks(tmp_path):
    sentences, treebanks = list(read_treebank(TRAIN)), {}
    for name, size in {"a": 6, "b": 12, "c": 22}.items():
        paths = {part: str(tmp_path / f"{name}.{part}") for part in ("train", "test")}
        write_treebank(sentences[:size], paths["train"])
        write_treebank(sentences[size:], paths["test"])
        treebanks[name] = paths | {"dev": str(DEV)}
    folder = tmp_path / "study"
    assert experiment(write_study(tmp_path, two_systems(treebanks)), folder) == 0

    gains, unknown = [], []
    for name, paths in treebanks.items():
        predictions = [folder / r["prediction"] for r in runs_in(folder) if r["treebank"] == name]
        before, after = (is_right(p, paths["test"], "head", "deprel") for p in predictions)
        gains.append(100 * (after * 1.0 - before))
        known = set(values(paths["train"], "form"))
        unknown.append(np.array([form not in known for form in values(paths["test"], "form")]))
    report, means = report_in(folder), [gain.mean() for gain in gains]
    pooled = report["pooled"]["comparisons"][0]["groups"]["unknown"]["LAS"]["gain"]
    assert pooled == pytest.approx(np.concatenate(gains)[np.concatenate(unknown)].mean())
    (across,) = report["across_treebanks"]
    assert across["scores"]["LAS"]["gain"] == pytest.approx(np.mean(means))
    assert across["scores"]["LAS"]["p"] == pytest.approx(stats.wilcoxon(means).pvalue)
    found = across["correlations"]["unknown_rate"]["LAS_gain"]
    expected = stats.pearsonr([mask.mean() for mask in unknown], means)
    assert (found["pearson"], found["pearson_p"]) == pytest.approx(tuple(expected))

    in_html = "50% *of* &lt;a_b&gt; | c</"
    markdown = MarkdownIt("js-default").render((folder / "report.md").read_text("utf-8"))
    assert in_html in markdown and in_html in (folder / "report.html").read_text("utf-8")
    assert "50\\% *of* \\ensuremath{<}a\\_b" in (folder / "report.tex").read_text("utf-8")


def test_a_killed_study_resumes_on_dask_and_gives_the_report_of_an_unbroken_one(tmp_path):
    study = write_study(tmp_path, two_systems({"en": SPLITS}, epochs=40))
    killed, unbroken = tmp_path / "killed", tmp_path / "unbroken"
    command = [Path(sys.executable).with_name("hierparse"), "experiment", study, "-s", killed]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(killed.glob("jobs/*/run/metrics_epoch_3.json")):
            time.sleep(0.002)
        process.kill()
    assert experiment(study, unbroken) == 0  # by whose end a job that lived on would be done
    finished = receipts_in(killed)
    assert len(finished) == 2

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        assert experiment(study, killed, "--scheduler", cluster.scheduler_address) == 0
    assert finished.items() < receipts_in(killed).items()
    assert any("Recovering" in log.read_text() for log in killed.glob("jobs/*/job.log"))
    for name in ("report.json", "report.md", "report.tex", "report.html", "runs.tsv"):
        assert (killed / name).read_bytes() == (unbroken / name).read_bytes()


def test_a_job_is_known_by_its_settings_and_its_data_wherever_they_lie(tmp_path):
    def jobs(train=TRAIN, epochs=6, folder="study"):
        study = write_study(tmp_path, two_systems({"en": SPLITS | {"train": str(train)}}, epochs))
        return {job.folder.name for job in plan_study(study, tmp_path / folder).jobs}

    first, copy = jobs(), Path(shutil.copy(TRAIN, tmp_path))
    assert jobs(copy, folder="elsewhere") == first and len(first) == 4
    assert len(jobs(epochs=7) & first) == 2
    copy.write_text(copy.read_text().replace("dog", "fox"))
    assert not jobs(copy) & first


def test_a_file_in_an_override_counts_by_its_contents(tmp_path):
    vectors = tmp_path / "vectors.txt"
    key = "model.text_field_embedder.token_embedders.tokens.parts.words.pretrained_file"
    body = two_systems({"en": SPLITS}).replace("'trainer.num_epochs': 1", f"'{key}': '{vectors}'")
    names = []
    for value in "12":
        vectors.write_text(f"dog {value}")
        jobs = plan_study(write_study(tmp_path, body), tmp_path).jobs
        names.append({job.folder.name for job in jobs})
    assert len(names[0] & names[1]) == 2 < len(names[0])


def test_a_failed_job_spares_the_others_and_can_be_corrected(tmp_path, capsys):
    body, folder = two_systems({"en": SPLITS}, epochs=2), tmp_path / "study"
    faulty = body.replace("'trainer.num_epochs': 1", "'model.decoder': 'typo'")
    assert experiment(write_study(tmp_path, faulty), folder) == 1
    message = capsys.readouterr().err.splitlines()[-1]
    assert "en: tiny_default, seed 1" in message and "decoder must be one of" in message
    finished = receipts_in(folder)
    assert len(finished) == 2 and not (folder / "report.json").exists()
    assert experiment(write_study(tmp_path, body), folder) == 0
    assert finished.items() < receipts_in(folder).items()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("overrides=", "overides=", "no parameter overides, at .*study.jsonnet:5"),
        ("trainer.num_epochs", "trainor.num_epochs", "tiny_default.jsonnet: .*trainor"),
        ("'short'", f"'{ODD_NAME}'", "a name of its own"),
        ("dev.conllu", "missing.conllu", "missing.conllu: no such file"),
        ("study {", "study { seeds:: [1, 1],", "each only once"),
        ("study {", "study { seed: 1,", "no setting 'seed'"),
        ("study {", "study { metrics: ['las'],", "'las' is not one of"),
        ("study {", "{", "this is not a study"),
    ],
)
def test_a_slip_is_named_before_anything_trains(old, new, message, tmp_path, capsys):
    study = write_study(tmp_path, two_systems({"en": SPLITS}).replace(old, new))
    assert experiment(study, tmp_path / "study") == 1
    assert re.search(message, capsys.readouterr().err) and not (tmp_path / "study").exists()


def test_a_folder_with_other_files_is_refused(tmp_path, capsys):
    assert experiment(write_study(tmp_path, two_systems({"en": SPLITS})), tmp_path) == 1
    assert "holds other files" in capsys.readouterr().err
