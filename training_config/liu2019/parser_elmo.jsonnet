// Needs TRAIN_PATH and DEV_PATH as `hierparse jackknife` writes them, VECTORS_PATH and ELMO_PATH.
local liu = import '../lib/liu2019.libsonnet';

liu.parser + liu.with_elmo { model+: { bfloat16: true } }
