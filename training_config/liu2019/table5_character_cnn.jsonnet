// Layer 0 of a character biLM alone. Needs TRAIN_PATH, DEV_PATH and ELMO_PATH.
(import '../lib/liu2019.libsonnet').elmo_ablation('ELMO_PATH', { layers: [0] }) { model+: { bfloat16: true } }
