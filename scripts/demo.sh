#!/usr/bin/env bash
# Parses with the bundled model. Then trains on 30 sentences, parses and scores 8, and shows a tree.
set -euo pipefail
cd "$(dirname "$0")/.."
run=runs/demo
mkdir -p runs

logged() { "$@" >>"$run.log" 2>&1 || { tail -n 30 "$run.log"; exit 1; }; }
: >"$run.log"

echo "Parsing with the bundled English model"
echo "Dogs don't bark." | hierparse parse

echo "Training default.jsonnet on fixtures/train.conllu (log: $run.log)"
TRAIN_PATH=fixtures/train.conllu DEV_PATH=fixtures/dev.conllu \
    logged allennlp train training_config/default.jsonnet -s "$run" --force \
    -o '{"trainer.num_epochs": 16, "data_loader.batch_sampler.max_words": 80, "data_loader.batch_sampler.large_treebank": 25}'

echo "Parsing fixtures/dev.conllu"
logged allennlp predict "$run/model.tar.gz" fixtures/dev.conllu \
    --use-dataset-reader --silent --output-file "$run/dev.conllu"

hierparse evaluate fixtures/dev.conllu "$run/dev.conllu" --train fixtures/train.conllu

python - "$run/dev.conllu" <<'PYTHON'
import sys

import conllu

with open(sys.argv[1], encoding="utf-8") as file:
    sentence = next(conllu.parse_incr(file))
print("\n" + sentence.metadata["text"])
sentence.to_tree().print_tree(exclude_fields={"id", "deprel", "lemma", "xpos", "feats", "head", "deps", "misc"})
PYTHON
