// Needs TRAIN_PATH, DEV_PATH and FASTTEXT_PATH, a binary fastText model.
local inputs = import '../lib/inputs.libsonnet';

(import '../lib/liu2019.libsonnet').ablation(inputs.fasttext(std.extVar('FASTTEXT_PATH'), { output_dim: 100 })) { model+: { bfloat16: true } }
