#!/usr/bin/env bash
# Draws docs/plots/ with the analysis commands. Needs the rows default_hu and elmo_hu.
#
#   benchmarks/plots.sh DATA
set -euo pipefail
hu=$1/treebanks/hu_szeged
export ELMO_PATH=$1/elmo/hu VECTORS_PATH=$1/vectors/hu.word2vec.100d.txt.gz

hierparse learning-curve training_config/{default,elmo}.jsonnet -o runs/curve --percents 2 5 20 100 \
    --train "$hu/train.conllu" --dev "$hu/dev.conllu" --test "$hu/test.conllu" \
    --full-models runs/{default_hu,elmo_hu}/model.tar.gz \
    --overrides '{"trainer.num_epochs": 20, "data_loader.batch_sampler.large_treebank": 100}'
mkdir -p docs/plots
cp runs/curve/curves.svg docs/plots/learning-curve.svg
cp runs/curve/curves.json benchmarks/results/learning_curve.json

points=()
for percent in 2 5 20 100; do
    points+=(--treebank "hu_szeged, $percent%" "runs/curve/default/$percent/train.conllu" "$hu/test.conllu"
        runs/curve/{default,elmo}/$percent/predicted.conllu)
done
hierparse correlate "${points[@]}" -o docs/plots/correlations.png --json >benchmarks/results/correlations.json

words=("$hu/test.conllu" --train "$hu/train.conllu" --max-words 1500 --prototypes Budapest ember jó mondta)
hierparse tsne "${words[@]}" --elmo "$ELMO_PATH" --layer 0 -o docs/plots/tsne-elmo.png
hierparse tsne "${words[@]}" --vectors "$VECTORS_PATH" -o docs/plots/tsne-word2vec.png

hierparse report "$hu/test.conllu" runs/{default_hu,elmo_hu}/test.conllu --names default elmo \
    --train "$hu/train.conllu" --lm-corpus "$1/raw/hu.txt.xz" --json -o runs/report.html >runs/report.json
python - <<'PYTHON'
import json
from pathlib import Path

from benchmarks.records import save_result
from hierparse.evaluation.figures import save_figure
from hierparse.evaluation.plots import plot_arcs, plot_tag_errors

report = json.loads(Path("runs/report.json").read_bytes())
save_result("elmo_gains", {"words": report["words"]} | report["comparisons"][0]["groups"])
systems = report["systems"]
arcs = {name: system["arcs"] for name, system in systems.items()}
save_figure(plot_arcs(arcs, "length", "recall"), "docs/plots/arc-length.svg")
errors = {name: system["tag_errors"]["by_tag"] for name, system in systems.items()}
save_figure(plot_tag_errors(errors), "docs/plots/tag-errors.svg")
PYTHON
