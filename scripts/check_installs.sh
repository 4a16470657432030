#!/usr/bin/env bash
# Installs the committed tree as users do, each time into a new environment outside the checkout.
#
#   scripts/check_installs.sh wheel|git PYTHON...
#
# Each parses raw text with the plain install, and then sets up, trains, predicts and exports.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
way=${1:?wheel or git}
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TRAIN_PATH=$checkout/fixtures/train.conllu DEV_PATH=$checkout/fixtures/dev.conllu

install() {
    if [ "$way" = git ]; then
        pip install --quiet "git+file://$checkout"
    else
        pip wheel --quiet --no-deps "git+file://$checkout"
        pip install --quiet ./*.whl
    fi
    megabytes=$(du -sm venv | cut -f1)
    echo "The plain install takes $megabytes MB."
    [ "$megabytes" -lt 600 ]
}

# This downloads the real encoder, unless it is in the cache.
parse_languages() {
    for case in "de Der Hund schläft." "ru Собака спит." "zh 学生在看书。" "auto Le chien dort dans la cuisine."; do
        echo "${case#* }" | hierparse parse --language "${case%% *}" | grep -c nsubj >/dev/null
    done
}

train_and_predict() {
    hierparse setup
    hierparse configs configs
    for config in wang_chang/hierarchical compact; do
        allennlp train "configs/$config.jsonnet" -s run --force -o '{"trainer.num_epochs": 1}' >log 2>&1 ||
            { tail -n 40 log; exit 1; }
    done
    allennlp predict run/model.tar.gz "$DEV_PATH" --use-dataset-reader --silent --output-file out.conllu
    hierparse export run/model.tar.gz -o exported
    hierparse parse -m exported "$DEV_PATH" | cmp - out.conllu
    echo "Dogs bark. Cats don't." | hierparse parse -m exported --offsets | grep -c TokenRange >/dev/null
    hierparse distill "$TRAIN_PATH" -m english -o student --minutes 0.2
    echo "Dogs bark." | hierparse parse -m student | grep -c root >/dev/null
    hierparse serve --help >/dev/null && python -c "import hierparse.service.app"
    hierparse report "$DEV_PATH" out.conllu --train "$TRAIN_PATH" -o report.html
    hierparse parse -m "$checkout/fixtures/stored/biaffine_parser.tar.gz" "$DEV_PATH" |
        cmp - "$checkout/fixtures/stored/biaffine_parser.conllu"
}

for python in "$@"; do
    folder=$(mktemp -d "$scratch/XXXX")
    "$python" -m venv "$folder/venv"
    (
        cd "$folder"
        PATH=$folder/venv/bin:$PATH
        install
        hierparse parse --confidence "$DEV_PATH" | grep -c Confidence >/dev/null
        echo "Dogs don't bark." | hierparse parse | grep -c nsubj >/dev/null
        echo "Dogs *bark*." | hierparse parse --input-format markdown -o page.html
        hierparse convert "$DEV_PATH" -o words.xlsx
        parse_languages
        train_and_predict
        parse_languages  # again, as `setup` may have changed the libraries
        echo "Passed: $way on $(python --version)."
    )
    rm -rf "$folder"
done
