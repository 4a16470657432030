// Needs TRAIN_PATH, DEV_PATH and VECTORS_PATH.
local inputs = import '../lib/inputs.libsonnet';

(import '../lib/liu2019.libsonnet').vectors_ablation(inputs.vectors, 'VECTORS_PATH') { model+: { bfloat16: true } }
