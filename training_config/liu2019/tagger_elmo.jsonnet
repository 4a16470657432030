// Needs TRAIN_PATH, DEV_PATH, VECTORS_PATH and ELMO_PATH.
local liu = import '../lib/liu2019.libsonnet';

liu.tagger + liu.with_elmo { model+: { bfloat16: true } }
