// Needs TRAIN_PATH, DEV_PATH and VECTORS_PATH.
(import '../lib/liu2019.libsonnet').tagger { model+: { bfloat16: true } }
