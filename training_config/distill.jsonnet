// A compact model that learns from the treebank and from a teacher's output on raw text.
// Needs TRAIN_PATH, DEV_PATH and SILVER_PATH.
(import 'compact.jsonnet') {
  // This bounds the size of the model, however much text there is.
  vocabulary+: { max_vocab_size: { tokens: 30000 } },
  data_loader+: {
    type: 'hierparse_distilling',
    silver_path: (import 'lib/needed.libsonnet')('SILVER_PATH'),
    batch_sampler+: { large_treebank: 0 },
  },
}
