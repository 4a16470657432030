// default.jsonnet with a frozen Hugging Face encoder. Needs TRAIN_PATH, DEV_PATH and TRANSFORMER,
// a name or a folder, which may be empty. To fine-tune its top layers, set `trained_layers`.
local inputs = import 'lib/inputs.libsonnet';
local chosen = std.extVar('TRANSFORMER');
local name = if chosen == '' then 'FacebookAI/xlm-roberta-base' else chosen;

(import 'lib/recipe.libsonnet') {
  trained_layers:: 0,
  parts+:: { transformer: inputs.transformer(name, { output_dim: 400, trained_layers: $.trained_layers }) },
}
