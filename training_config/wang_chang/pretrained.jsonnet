// The paper's full setting: word embeddings start from 100-dimensional pretrained vectors, and
// words seen fewer than 10 times are unknown. Needs TRAIN_PATH, DEV_PATH and VECTORS_PATH.
(import '../lib/wang_chang.libsonnet') {
  available+:: {
    pretrained: super.words { embedder+: { pretrained_file: std.extVar('VECTORS_PATH'), initial_range: 0.3 } },
  },
  row:: ['pretrained', 'characters', 'pos'],
  min_word_count:: 10,
}
