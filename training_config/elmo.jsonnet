// default.jsonnet with ELMo and word vectors. Needs TRAIN_PATH, DEV_PATH, ELMO_PATH and
// VECTORS_PATH, which may be empty.
local inputs = import 'lib/inputs.libsonnet';
local vectors = std.extVar('VECTORS_PATH');

(import 'lib/recipe.libsonnet') {
  parts+:: {
    elmo: inputs.elmo(std.extVar('ELMO_PATH'), { output_dim: 200, layer_norm: true, dropout: 0.2 }),
    [if vectors != '' then 'vectors']: inputs.vectors(vectors, { output_dim: 100 }),
  },
}
