// The recipe with ELMo and word vectors. Needs TRAIN_PATH, DEV_PATH, ELMO_PATH and
// VECTORS_PATH, which may be empty.
local inputs = import 'lib/inputs.libsonnet';
local needed = import 'lib/needed.libsonnet';
local vectors = std.extVar('VECTORS_PATH');

(import 'default.jsonnet') {
  parts+:: {
    elmo: inputs.elmo(needed('ELMO_PATH'), {
      output_dim: 400,
      layer_norm: true,
      standardise: true,
      fixed_scale: 0.1,
      mix_dropout: 0.25,
      dropout: 0,
    }),
    [if vectors != '' then 'vectors']: inputs.vectors(vectors, { output_dim: 100, deviation: 0.1 }),
  },
  dropout:: 0.4,

  local wide = { hidden_dim: 300 },
  model+: {
    tagger+: { encoder+: wide },
    encoder+: wide,
  },
  // The biLM runs once for each version of a sentence.
  data_loader+: { versions: 12 },
  trainer+: { num_epochs: 30, optimizer+: { lr: 0.005, weight_decay: 0.3 } },
}
