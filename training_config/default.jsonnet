// Lemmas, tags and trees from words and characters, with nothing pretrained. Needs TRAIN_PATH and
// DEV_PATH. This is the recipe that compact, elmo and transformer vary.
local inputs = import 'lib/inputs.libsonnet';

local adamw = {
  type: 'adamw',
  lr: 0.01,
  betas: [0.9, 0.95],
  weight_decay: 0.05,
  // This asks for torch's one-pass kernel, which AllenNLP has no argument for.
  parameter_groups: [[['.'], { fused: true }]],
};

(import 'lib/base.libsonnet') {
  parts:: {
    words: inputs.words(100, options={ unknown_rate: 0.2 }),
    characters: inputs.character_bilstm({ embedding_dim: 64, hidden_dim: 100, dropout: 0.15, unknown_rate: 0.03 }),
  },
  input:: inputs.concatenation($.parts, { vector_dropout: 0.1 }),
  batch_words:: 600,
  dropout:: 0.3,

  // It trains when the parser has finished. tokenizer.jsonnet trains the same one alone.
  tokenizer:: {
    model: { type: 'hierparse_tokenizer', hidden_dim: 64, layers: 2, dropout: 0.1, bfloat16: true },
    data_loader: { type: 'hierparse_windows', window_size: 100, batch_size: 16, passes: 20 },
    optimizer: adamw,
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 20 },
    grad_norm: 1,
  },

  local bilstm(layers) = { type: 'hierparse_bilstm', hidden_dim: 200, layers: layers, dropout: $.dropout, weight_dropout: 0.2 },
  model+: {
    type: 'hierparse_biaffine_parser',
    // Tags and lemmas are read off the first of three BiLSTM layers.
    tagger: {
      encoder: bilstm(1),
      columns: ['upos', 'xpos', 'feats', 'lemma'],
      codecs: { feats: 'features' },
      // At full weight, these two losses cost the parser accuracy.
      loss_weights: { feats: 0.5, lemma: 0.25 },
      hidden_dim: 128,
      dropout: $.dropout,
    },
    encoder: bilstm(2) { residual: true },
    arc_dim: 256,
    relation_dim: 64,
    score_distances: true,
    label_smoothing: 0.05,
    bfloat16: true,
    dropout: $.dropout,
  },
  data_loader+: {
    type: 'hierparse_swapping',
    // An epoch is one pass over 200,000 words or more, three over 20,000, and ten over 2,000.
    batch_sampler+: { large_treebank: 340 },
  },
  trainer+: {
    num_epochs: 40,
    validation_interval: { epochs: 5 },
    tokenizer: $.tokenizer,
    agreement: {},
    optimizer: adamw { weight_decay: 0.1 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 60 },
    grad_norm: 5,
  },
}
