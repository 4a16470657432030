// Needs TRAIN_PATH, DEV_PATH and ELMO_PATH, a biLM over characters.
(import '../lib/liu2019.libsonnet').elmo_ablation('ELMO_PATH') { model+: { bfloat16: true } }
