// Wang and Chang's parser with the sizes of their section 2.3. A config's `row` names the
// inputs that it takes from `available`.
local inputs = import 'inputs.libsonnet';

(import 'base.libsonnet') {
  available:: {
    words: inputs.words(100, lowercase=false),
    characters: inputs.character_bilstm({ embedding_dim: 50, hidden_dim: 50 }),
    // The paper's POS is the treebank's own tag. Choose `upos` for a treebank without XPOS.
    pos: inputs.tags('xpos', 50),
    upos: inputs.tags('upos', 50),
  },
  row:: error 'set `row`',

  // As in every config, `parts` maps names to inputs: `parts::` replaces the row's, and `parts+::`
  // adds to them.
  local row = { [name]: $.available[name] for name in $.row },
  local parts = ({ parts:: row } + $).parts,
  input:: inputs.hierarchical_lstm(parts, { projection_dim: 100, hidden_dim: 100, layers: 2 }),

  local uniform(range) = { type: 'uniform', a: -range, b: range },
  model+: {
    type: 'hierparse_segment_parser',
    hidden_dim: 200,
    dropout: 0.2,
    margin: 0.3,
    // Not in the paper. From these small weights the margin loss alone collapses to equal scores.
    warm_up_steps: 50,
    decoder: 'eisner',
    initializer: {
      regexes: [['embedding\\.weight$', uniform(0.3)], ['^(?!.*embedding\\.weight$)', uniform(0.05)]],
      // Pretrained parts, should a config add them.
      prevent_regexes: ['\\.bilm\\.', '\\.(table|scale|layer_weights)$', 'pretrained'],
    },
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
