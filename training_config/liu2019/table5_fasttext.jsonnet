// Needs TRAIN_PATH, DEV_PATH and FASTTEXT_PATH, a binary fastText model.
local inputs = import '../lib/inputs.libsonnet';

(import '../lib/liu2019.libsonnet').vectors_ablation(inputs.fasttext, 'FASTTEXT_PATH') { model+: { bfloat16: true } }
