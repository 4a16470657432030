#!/usr/bin/env bash
# Trains on 30 sentences, scores the model on 8 others, and parses raw text with it.
set -euo pipefail
cd "$(dirname "$0")/.."
run=runs/demo
mkdir -p runs

echo "Training default.jsonnet on fixtures/train.conllu"
TRAIN_PATH=fixtures/train.conllu DEV_PATH=fixtures/dev.conllu \
    allennlp train training_config/default.jsonnet -s "$run" --force \
    -o '{"trainer.num_epochs": 16, "data_loader.batch_sampler.max_words": 80, "data_loader.batch_sampler.large_treebank": 25}'

text="The old dogs chased a cat. Birds sing in the garden."
printf '\nParsing raw text with that model: %s\n\n' "$text"
echo "$text" | hierparse parse -m "$run/model.tar.gz" -o "$run/parsed.conllu"
cat "$run/parsed.conllu"

python - "$run/parsed.conllu" <<'PYTHON'
import sys

import conllu

with open(sys.argv[1], encoding="utf-8") as file:
    for sentence in conllu.parse_incr(file):
        sentence.to_tree().print_tree(exclude_fields={"id", "deprel", "xpos", "feats", "head", "deps", "misc"})
        print()
PYTHON
