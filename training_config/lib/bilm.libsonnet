// Pre-training a biLM with Liu et al.'s settings, on CoNLL-U or on a tokenised sentence a line.
local needed = import 'needed.libsonnet';

{
  assert !std.objectHasAll(self, 'parts') : 'a biLM takes no `parts`; `model.architecture` sets what it reads',
  batch_size:: 128,

  dataset_reader: { type: 'hierparse.plugin.CorpusReader', chunk_length: 20 },
  train_data_path: needed('TRAIN_PATH'),
  validation_data_path: needed('DEV_PATH'),
  datasets_for_vocab_creation: ['train'],
  vocabulary: { min_count: { tokens: 3, token_characters: 3 } },

  model: { type: 'hierparse_bilm', architecture: {}, window_size: 8192, dropout: 0.1 },

  // The corpus is read anew in each epoch, and shuffled within this many chunks.
  data_loader: { batch_size: $.batch_size, shuffle: true, max_instances_in_memory: 100 * $.batch_size, quiet: true },
  validation_data_loader: { batch_size: $.batch_size, max_instances_in_memory: $.batch_size, quiet: true },
  trainer: {
    num_epochs: 10,
    optimizer: (import 'fused.libsonnet') { type: 'adam', lr: 0.001 },
    learning_rate_scheduler: { type: 'exponential', gamma: 0.8 },
    grad_norm: 5,
    validation_metric: '-perplexity',
    run_confidence_checks: false,
    checkpointer: { keep_most_recent_by_count: 1, save_every_num_batches: 500 },
  },
}
