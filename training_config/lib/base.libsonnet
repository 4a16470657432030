// What every tagger and parser shares. A config sets `input` (see inputs.libsonnet) and the rest.
{
  input:: error 'set `input`',
  batch_words:: error 'set `batch_words`',
  // Rarer words share the unknown entry, which is how it gets trained. Null for a model without words.
  min_word_count:: 2,

  // The dotted type makes AllenNLP import the plugin, in training and when it loads the archive.
  local reader = { type: 'hierparse.plugin.TreebankReader', token_indexers: { tokens: $.input.indexer } },
  dataset_reader: reader,
  validation_dataset_reader: reader,
  // With an empty DEV_PATH, some of the training sentences are held out.
  local train = (import 'needed.libsonnet')('TRAIN_PATH'),
  local dev = std.extVar('DEV_PATH'),
  train_data_path: if dev == '' then { path: train, part: 'train' } else train,
  validation_data_path: if dev == '' then { path: train, part: 'dev' } else dev,
  datasets_for_vocab_creation: ['train'],
  vocabulary: if $.min_word_count == null then {} else { min_count: { tokens: $.min_word_count } },

  model: { text_field_embedder: { token_embedders: { tokens: $.input.embedder } } },

  data_loader: { batch_sampler: { type: 'hierparse_cost', max_words: $.batch_words } },
  validation_data_loader: { batch_sampler: { type: 'hierparse_cost', max_words: 2000, shuffle: false } },
  // The plugin makes hierparse_trainer the default. `allennlp find-lr` would refuse it by name.
  trainer: {
    validation_metric: '+LAS',
    calibration: {},
    run_confidence_checks: false,
    checkpointer: { keep_most_recent_by_count: 1 },
  },
}
