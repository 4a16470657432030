#!/usr/bin/env bash
# Draws the plots about ELMo's gains with the analysis commands. Needs the rows without_elmo_* and with_elmo_*.
#
#   benchmarks/plots.sh DATA
set -euo pipefail
hu=$1/treebanks/hu_szeged

points=()
for name in hu_szeged en_gum en_lines en_ewt; do
    points+=(--treebank "$name" "$1/treebanks/$name"/{train,test}.conllu runs/{without,with}_elmo_$name/test.conllu)
done
hierparse correlate "${points[@]}" -o docs/plots/correlations.png --json >benchmarks/results/correlations.json

words=("$hu/test.conllu" --train "$hu/train.conllu" --max-words 1500 --prototypes Budapest ember jó mondta)
hierparse tsne "${words[@]}" --elmo "$1/elmo/hu" --layer 0 -o docs/plots/tsne-elmo.png
hierparse tsne "${words[@]}" --vectors "$1/vectors/hu.word2vec.100d.txt.gz" -o docs/plots/tsne-word2vec.png

hierparse report "$hu/test.conllu" runs/{without,with}_elmo_hu_szeged/test.conllu --names "no ELMo" ELMo \
    --train "$hu/train.conllu" --lm-corpus "$1/raw/hu.txt.xz" --json -o runs/report.html >runs/report.json
python - <<'PYTHON'
import json
from pathlib import Path

from benchmarks.records import save_result
from hierparse.evaluation.report.plots import plot_arcs, plot_tag_errors, save_figure

report = json.loads(Path("runs/report.json").read_bytes())
save_result("elmo_gains", {"words": report["words"]} | report["comparisons"][0]["groups"])
systems = report["systems"]
arcs = {name: system["arcs"] for name, system in systems.items()}
save_figure(plot_arcs(arcs, "length", "recall"), "docs/plots/arc-length.svg")
errors = {name: system["tag_errors"]["by_tag"] for name, system in systems.items()}
save_figure(plot_tag_errors(errors), "docs/plots/tag-errors.svg")
PYTHON
