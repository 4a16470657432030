#!/usr/bin/env bash
# Draws docs/plots/learning-curve.svg. Needs the rows text_hu and elmo_hu.
#
#   benchmarks/learning_curve.sh DATA
set -euo pipefail
hu=$1/treebanks/hu_szeged
export ELMO_PATH=$1/elmo/hu VECTORS_PATH=$1/vectors/hu.word2vec.100d.txt.gz

hierparse learning-curve training_config/{default,elmo}.jsonnet -o runs/curve --percents 2 5 20 100 \
    --train "$hu/train.conllu" --dev "$hu/dev.conllu" --test "$hu/test.conllu" \
    --full-models runs/{text_hu,elmo_hu}/model.tar.gz \
    --overrides '{"trainer.num_epochs": 20, "data_loader.batch_sampler.large_treebank": 100}'
cp runs/curve/curves.svg docs/plots/learning-curve.svg
cp runs/curve/curves.json benchmarks/results/learning_curve.json
