// The recipe with word vectors, shortened, and without what a comparison of inputs does not need.
local inputs = import '../training_config/lib/inputs.libsonnet';

(import '../training_config/default.jsonnet') {
  parts+:: { vectors: inputs.vectors(std.extVar('VECTORS_PATH'), { output_dim: 100, deviation: 0.1 }) },
  model+: { tagger+: { columns: ['upos', 'xpos', 'feats'] } },
  data_loader+: { type: 'multiprocess' },
  trainer+: { num_epochs: 10, calibration: null, tokenizer: null, agreement: null },
}
