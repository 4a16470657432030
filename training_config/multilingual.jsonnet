// One model for several languages, over a frozen encoder. Needs TRAIN_PATH and DEV_PATH, which are
// globs such as 'ud/*/*-train.conllu', and TRANSFORMER, which may be empty.
local inputs = import 'lib/inputs.libsonnet';

// Those of XLM-R's languages that have an ISO 639 code.
local xlm_r = std.split(
  'af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he hi '
  + 'hr hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl nn om or '
  + 'pa pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh', ' '
);
local reader = { type: 'hierparse.plugin.MultilingualReader' };

(import 'transformer.jsonnet') {
  // Together these are as wide as a BiLSTM layer's output, so the first layer is residual too.
  transformer+:: { layers: 8, means: [[3, 4, 5], [6, 7, 8]], output_dim: 304, dropout: 0.15 },
  parts+:: {
    words: inputs.words(48, options={ unknown_rate: 0.2 }),
    characters: inputs.character_bilstm({ embedding_dim: 48, hidden_dim: 64, dropout: 0.1, unknown_rate: 0.02 }),
    language: inputs.language(32),
  },
  input:: inputs.concatenation($.parts),
  dropout:: 0.25,
  // Each language has its own, so they are kept small.
  tokenizer+:: { model+: { hidden_dim: 40, dropout: 0.15 }, data_loader+: { passes: 30, max_passes: 45 } },
  description:: { [if std.extVar('TRANSFORMER') == '' then 'transfer']: xlm_r },

  dataset_reader+: reader,
  validation_dataset_reader+: reader { any_language_words: 0 },
  vocabulary: { min_count: { tokens: 10, token_characters: 3 } },
  local wide = { hidden_dim: 256, residual: true },
  model+: {
    tagger+: { encoder+: wide, columns: ['upos', 'feats', 'lemma'], hidden_dims: { feats: 96, lemma: 32 } },
    encoder+: wide { layers: 1 },
  },
  // An epoch reads a treebank of 80,000 words once, and one of 10,000 nearly three times.
  data_loader+: { batch_sampler+: { large_treebank: 135 } },
  trainer+: {
    num_epochs: 6,
    num_gradient_accumulation_steps: 2,
    eight_bit_encoder: {},
    description: $.description,
    optimizer+: { lr: 0.004, betas: [0.9, 0.98] },
    learning_rate_scheduler+: { warmup_steps: 200 },
    checkpointer+: { save_every_num_seconds: 300 },
  },
}
