// The recipe at less than half the size, for `hierparse export`. Needs TRAIN_PATH and DEV_PATH.
local inputs = import 'lib/inputs.libsonnet';

(import 'default.jsonnet') {
  parts:: {
    words: inputs.words(80, options={ unknown_rate: 0.1 }),
    characters: inputs.character_bilstm({ embedding_dim: 32, hidden_dim: 64, dropout: 0.05, unknown_rate: 0.02 }),
  },
  dropout:: 0.2,
  tokenizer+:: { model+: { layers: 1 }, data_loader+: { passes: 12 } },

  local narrow = { hidden_dim: 128, weight_dropout: 0.1 },
  model+: { tagger+: { encoder+: narrow, hidden_dim: 96 }, encoder+: narrow, arc_dim: 160, relation_dim: 40 },
  trainer+: { num_epochs: 20 },
}
