// multilingual.jsonnet with an encoder that learns too, as the bundled model was trained. It needs
// the same variables, a GPU with 40 GB, and eight cores to make its batches.
local inputs = import 'lib/inputs.libsonnet';

(import 'multilingual.jsonnet') {
  transformer+:: { means: [[3, 4, 5], [7, 8]], adapter_rank: 48, piece_dropout: 0.04, output_dim: 368, dropout: 0.1 },
  parts+:: {
    // Up to 192 units, cuDNN takes a kernel that is ten times as slow on so many words.
    characters: inputs.character_bilstm({ embedding_dim: 48, hidden_dim: 208, output_dim: 192, dropout: 0.05, unknown_rate: 0.02 }),
  },
  dropout:: 0.2,
  local wide = { hidden_dim: 320, weight_dropout: 0.1 },
  model+: {
    tagger+: { encoder+: wide, hidden_dims: { feats: 96, lemma: 48 }, loss_weights: { feats: 0.5, lemma: 0.5 } },
    encoder+: wide,
  },
  data_loader: {
    type: 'hierparse_mixing',
    batch_sampler: { type: 'hierparse_mixed', max_pieces: 24000, large_treebank: 80000 },
    batch_workers: 8,
    sentence_rate: 0.3,
    careless_rate: 0.08,
  },
  trainer+: {
    num_epochs: 11,
    num_gradient_accumulation_steps: 1,
    validation_interval: { epochs: 100 },
    optimizer+: {
      lr: 0.004,
      weight_decay: 0.05,
      parameter_groups: [
        [['transformer_model'], { fused: true, lr: 0.0015 }],
        [['^(?!.*transformer_model)'], { fused: true }],
      ],
    },
    learning_rate_scheduler+: { warmup_steps: 200 },
    grad_norm: 2,
  },
}
