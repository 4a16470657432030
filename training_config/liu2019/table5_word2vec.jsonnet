// Needs TRAIN_PATH, DEV_PATH and VECTORS_PATH.
local inputs = import '../lib/inputs.libsonnet';

(import '../lib/liu2019.libsonnet').ablation(inputs.vectors(std.extVar('VECTORS_PATH'), { output_dim: 100 })) { model+: { bfloat16: true } }
