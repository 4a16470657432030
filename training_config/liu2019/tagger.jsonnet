// Needs TRAIN_PATH, DEV_PATH and VECTORS_PATH, which may be empty.
(import '../lib/liu2019.libsonnet').tagger { model+: { bfloat16: true } }
