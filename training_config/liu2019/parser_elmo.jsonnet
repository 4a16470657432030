// Needs TRAIN_PATH and DEV_PATH as `hierparse jackknife` writes them, ELMO_PATH, and VECTORS_PATH,
// which may be empty.
local liu = import '../lib/liu2019.libsonnet';

liu.parser + liu.with_elmo { model+: { bfloat16: true } }
