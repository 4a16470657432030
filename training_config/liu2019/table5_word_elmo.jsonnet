// Needs TRAIN_PATH, DEV_PATH and WORD_ELMO_PATH, a biLM over words (see bilm_cpu_words.jsonnet).
(import '../lib/liu2019.libsonnet').elmo_ablation('WORD_ELMO_PATH') { model+: { bfloat16: true } }
