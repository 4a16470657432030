// The recipe with a frozen Hugging Face encoder. Needs TRAIN_PATH, DEV_PATH and TRANSFORMER,
// a name or a folder, which may be empty. To fine-tune its top layers, set `trained_layers`.
local inputs = import 'lib/inputs.libsonnet';
local chosen = std.extVar('TRANSFORMER');
local name = if chosen == '' then 'FacebookAI/xlm-roberta-base' else chosen;

(import 'default.jsonnet') {
  trained_layers:: 0,
  // Any other options of hierparse_transformer.
  transformer:: {},
  dropout:: 0.35,
  local options = { output_dim: 400, trained_layers: $.trained_layers } + $.transformer,
  parts+:: { transformer: inputs.transformer(name, options) },
  // No subtrees are swapped, because the encoder would have to run on each new sentence.
  data_loader+: { type: 'multiprocess' },
  trainer+: {
    num_epochs: 20,
    [if $.trained_layers > 0 then 'optimizer']+: {
      // The recipe's learning rate would wipe out what the encoder knows.
      parameter_groups: [
        [['transformer_model'], { fused: true, lr: 1e-4, weight_decay: 0.01 }],
        [['^(?!.*transformer_model)'], { fused: true }],
      ],
    },
  },
}
