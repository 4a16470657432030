// The joint model without the recipe's additions, and with ELMo. Needs ELMO_PATH.
local inputs = import '../training_config/lib/inputs.libsonnet';

(import '../training_config/lib/joint.libsonnet') {
  parts+:: { elmo: inputs.elmo(std.extVar('ELMO_PATH'), { output_dim: 200, layer_norm: true, dropout: 0.2 }) },
}
