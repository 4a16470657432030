// The biaffine parser of allennlp-models as a baseline. Needs TRAIN_PATH and DEV_PATH.
// It reads gold UPOS, and its LAS skips punctuation, so its scores are not comparable with ours.
local inputs = import '../lib/inputs.libsonnet';

{
  local words = { indexer: { type: 'single_id' }, embedder: { type: 'embedding', embedding_dim: $.input_dim } },
  parts:: { words: words },
  // Other parts are summed, since this encoder must be told its input size.
  input:: if $.parts == { words: words } then words else inputs.sum($.parts, { output_dim: $.input_dim }),
  input_dim:: 100,

  dataset_reader: { type: 'universal_dependencies', token_indexers: { tokens: $.input.indexer } },
  train_data_path: std.extVar('TRAIN_PATH'),
  validation_data_path: std.extVar('DEV_PATH'),
  // Its labels have no unknown entry, so the vocabulary must see dev as well.
  vocabulary: { min_count: { tokens: 2 } },
  model: {
    type: 'biaffine_parser',
    text_field_embedder: { token_embedders: { tokens: $.input.embedder } },
    pos_tag_embedding: { embedding_dim: 100, vocab_namespace: 'pos' },
    encoder: {
      type: 'stacked_bidirectional_lstm',
      input_size: $.input_dim + 100,
      hidden_size: 400,
      num_layers: 3,
      recurrent_dropout_probability: 0.33,
    },
    arc_representation_dim: 500,
    tag_representation_dim: 100,
    dropout: 0.33,
    input_dropout: 0.33,
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 32 } },
  trainer: {
    num_epochs: 50,
    optimizer: { type: 'adam', lr: 0.002, betas: [0.9, 0.9] },
    grad_norm: 5,
    validation_metric: '+LAS',
  },
}
