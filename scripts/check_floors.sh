#!/usr/bin/env bash
# Runs the plain install's tests on the lowest release of each dependency that setup.py allows.
#
#   scripts/check_floors.sh python3.10
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${1:?a Python}" -m venv "$scratch"
PATH=$scratch/bin:$PATH
pip install --quiet uv
uv pip install --quiet --python "$scratch" --resolution lowest-direct --editable '.[parquet,serve]'
# What the tests need must move none of those.
uv pip freeze --quiet --python "$scratch" --exclude-editable >"$scratch/floors.txt"
uv pip install --quiet --python "$scratch" --constraint "$scratch/floors.txt" \
    networkx onnx openpyxl pandas pytest scipy udtools
export OMP_NUM_THREADS=1
pytest -q -p no:cacheprovider -k "not dask and not the_page and not catalogue and not rules" \
    tests/{documents,encoder} tests/service/test_{protocol,safety}.py \
    tests/inference/test_{bundled,hostile_exports}.py tests/multilingual/test_detection.py
echo "Der Hund schläft." | hierparse parse --language de | grep -c nsubj >/dev/null
# This downloads the real encoder, unless it is in the cache.
echo "Der Hund schläft." | hierparse parse --language de -m multilingual | grep -c nsubj >/dev/null
