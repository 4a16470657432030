// Needs TRAIN_PATH, DEV_PATH, ELMO_PATH and VECTORS_PATH, which may be empty.
local liu = import '../lib/liu2019.libsonnet';

liu.tagger + liu.with_elmo { model+: { bfloat16: true } }
