// A small, fast model that learns from a teacher's output on raw text. `hierparse distill` runs it.
// Needs SILVER_PATH, TRAIN_PATH and DEV_PATH. TRAIN_PATH may be empty if that command wrote the
// teacher's output.
local inputs = import 'lib/inputs.libsonnet';
local silver = (import 'lib/needed.libsonnet')('SILVER_PATH');

(import 'compact.jsonnet') {
  parts:: {
    words: inputs.words(64, options={ unknown_rate: 0.1 }),
    affixes: inputs.affixes(64),
  },
  input:: inputs.concatenation($.parts),
  // So much text needs little dropout, and suits larger batches.
  dropout:: 0.1,
  batch_words:: 1500,
  // An export adds two cells, and a multiple of 16 runs fastest.
  tokenizer+:: { model+: { hidden_dim: 46 }, data_loader+: { passes: 10 } },

  [if std.extVar('TRAIN_PATH') == '' then 'train_data_path']: '',
  // The sizes bound that of the model, however much text there is.
  vocabulary: {
    type: 'hierparse_student',
    silver_path: silver,
    min_count: { tokens: 2, affixes: 3 },
    max_vocab_size: { tokens: 25000, affixes: 10000 },
  },
  local lighter = { weight_dropout: 0, residual: true },
  model+: {
    type: 'hierparse_student',
    // Tags are read off the second of three layers, which pays where there is so much to learn from.
    // It also shows whole FEATS strings often enough, and those are quicker to choose.
    tagger+: { encoder+: lighter { layers: 2 }, codecs: {}, hidden_dims: { upos: 64, xpos: 64, lemma: 64 } },
    encoder+: lighter { layers: 1 },
    arc_dim: 128,
  },
  data_loader+: {
    type: 'hierparse_distilling',
    silver_path: silver,
    batch_sampler+: { large_treebank: 0 },
    treebank_passes: 3,
    careless_rate: 0.04,
  },
  trainer+: {
    num_epochs: 15,
    validation_interval: { epochs: 1 },
    teacher_vectors: {},
    optimizer+: {
      weight_decay: 0.05,
      // The tables start from the teacher's vectors, and should not lose them.
      parameter_groups: [
        [['text_field_embedder'], { fused: true, lr: 0.005, weight_decay: 0.02 }],
        [['^(?!text_field_embedder)'], { fused: true }],
      ],
    },
    learning_rate_scheduler: { type: 'hierparse_budget', warmup_steps: 60, minutes: null },
    checkpointer+: { save_every_num_seconds: 120 },
  },
}
