// A biLM of Liu et al.'s size, which needs a GPU. Needs TRAIN_PATH and DEV_PATH.
(import 'lib/bilm.libsonnet') { model+: { bfloat16: true } }
