// The tagger and the biaffine parser in one model: tags are read off the first of three BiLSTM layers.
local inputs = import 'inputs.libsonnet';

(import 'base.libsonnet') {
  parts:: {
    words: inputs.words(100, options={ unknown_rate: 0.2 }),
    characters: inputs.character_bilstm({ embedding_dim: 64, hidden_dim: 100, dropout: 0.15, unknown_rate: 0.03 }),
  },
  input:: inputs.concatenation($.parts, { vector_dropout: 0.1 }),
  batch_words:: 600,
  dropout:: 0.3,

  local bilstm(layers) = { type: 'hierparse_bilstm', hidden_dim: 200, layers: layers, dropout: $.dropout, weight_dropout: 0.2 },
  model+: {
    type: 'hierparse_biaffine_parser',
    tagger: { encoder: bilstm(1), hidden_dim: 128, dropout: $.dropout },
    encoder: bilstm(2),
    arc_dim: 256,
    relation_dim: 64,
    dropout: $.dropout,
  },
  data_loader+: { batch_sampler+: { min_batches: 8 } },
  trainer+: {
    num_epochs: 50,
    validation_interval: { epochs: 5 },
    optimizer: (import 'fused.libsonnet') { type: 'adamw', lr: 0.004, betas: [0.9, 0.95], weight_decay: 0.02 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 60 },
    grad_norm: 5,
  },
}
