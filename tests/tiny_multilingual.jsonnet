// multilingual.jsonnet over an encoder of two layers, trained until it has learned the fixtures.
(import '../training_config/multilingual.jsonnet') {
  transformer+:: { layers: 2, means: [[1], [1, 2]], output_dim: 8 },
  dropout:: 0.05,
  vocabulary: {},
  data_loader+: { batch_sampler+: { max_words: 80, large_treebank: 0, min_batches: 6 } },
  trainer+: {
    num_epochs: 10,
    num_gradient_accumulation_steps: 1,
    optimizer+: { lr: 0.01 },
    learning_rate_scheduler+: { warmup_steps: 10 },
  },
}
