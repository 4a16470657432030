#!/usr/bin/env bash
# Draws the two maps of unknown words in docs/plots.
#
#   benchmarks/word_maps.sh DATA
set -euo pipefail
hu=$1/treebanks/hu_szeged

words=("$hu/test.conllu" --train "$hu/train.conllu" --max-words 1500 --prototypes Budapest ember jó mondta)
hierparse tsne "${words[@]}" --elmo "$1/elmo/hu" --layer 0 -o docs/plots/tsne-elmo.png
hierparse tsne "${words[@]}" --vectors "$1/vectors/hu.word2vec.100d.txt.gz" -o docs/plots/tsne-word2vec.png
