// A biLM small enough to pre-train on a CPU. Needs TRAIN_PATH and DEV_PATH.
(import 'lib/bilm.libsonnet') {
  batch_size:: 96,
  vocabulary+: { max_vocab_size: { tokens: 40000 } },
  model+: {
    architecture: {
      projection_dim: 96,
      cell_dim: 192,
      word_dim: 0,
      character_dim: 16,
      max_characters: 32,
      filters: [[1, 16], [2, 32], [3, 64], [4, 64], [5, 80]],
      highway_layers: 1,
    },
    window_size: 2048,
    dropout: 0,
    bfloat16: true,
  },
  trainer+: {
    num_epochs: 2,
    optimizer+: { lr: 0.005 },
    learning_rate_scheduler+: { gamma: 0.3 },
  },
}
