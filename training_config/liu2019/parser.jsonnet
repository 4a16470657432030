// Needs TRAIN_PATH and DEV_PATH as `hierparse jackknife` writes them, and VECTORS_PATH, which may be empty.
(import '../lib/liu2019.libsonnet').parser { model+: { bfloat16: true } }
