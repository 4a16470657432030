// Wang and Chang's parser with the sizes of their section 2.3. A config's `row` names the
// inputs that it takes from `available`.
local inputs = import 'inputs.libsonnet';

// Each layer is initialised by the part that owns it, so that an added part keeps its own weights.
local uniform(range) = { type: 'uniform', a: -range, b: range };
local embedding_range = 0.3;
local other_layers = ['.', uniform(0.05)];
local with_embedding = { regexes: [['embedding\\.weight$', uniform(embedding_range)], other_layers] };

(import 'base.libsonnet') {
  available:: {
    local random = { initial_range: embedding_range },
    words: inputs.words(100, lowercase=false, options=random),
    characters: inputs.character_bilstm({ embedding_dim: 50, hidden_dim: 50, initializer: with_embedding }),
    // The paper's POS is the treebank's own tag. Choose `upos` for a treebank without XPOS.
    pos: inputs.tags('xpos', 50, random),
    upos: inputs.tags('upos', 50, random),
  },
  row:: error 'set `row`',
  parts:: { [name]: $.available[name] for name in $.row },
  input:: inputs.hierarchical_lstm(
    $.parts,
    { projection_dim: 100, hidden_dim: 100, layers: 2, initializer: { regexes: [other_layers] } },
  ),
  dropout:: 0.2,

  model+: {
    type: 'hierparse_segment_parser',
    hidden_dim: 200,
    dropout: $.dropout,
    margin: 0.3,
    // Not in the paper. From these small weights the margin loss alone collapses to equal scores.
    warm_up_steps: 50,
    decoder: 'eisner',
    initializer: with_embedding { prevent_regexes: ['^(text_field_embedder|encoder)\\.'] },
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 20, sorting_keys: ['words'] } },
  trainer+: {
    num_epochs: 50,
    patience: 10,
    // The paper gives neither AdaGrad's learning rate nor its initial accumulator, and does not average weights.
    moving_average: { type: 'exponential', decay: 0.995 },
    optimizer: {
      type: 'adagrad',
      lr: 0.03,
      initial_accumulator_value: 1e-3,
      weight_decay: 1e-4,
      parameter_groups: [[['bias'], { weight_decay: 0 }]],
    },
  },
}
