// multilingual_gpu.jsonnet over an encoder of two layers, trained until it has learned the fixtures.
(import '../training_config/multilingual_gpu.jsonnet') {
  transformer+:: { layers: 2, means: [[1], [1, 2]], output_dim: 8, adapter_rank: 2, piece_dropout: 0.02 },
  dropout:: 0.05,
  vocabulary: {},
  data_loader+: { batch_sampler+: { max_pieces: 400, large_treebank: 0 }, batch_workers: 0 },
  trainer+: { num_epochs: 10, optimizer+: { lr: 0.01 }, learning_rate_scheduler+: { warmup_steps: 10 } },
}
