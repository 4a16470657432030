// The recipe, small enough to train in a second. Dropout, swapping and shuffling all draw random
// numbers. Epochs 0, 2, 4 and 5 are scored.
local inputs = import '../training_config/lib/inputs.libsonnet';
local narrow = { hidden_dim: 8 };

(import '../training_config/default.jsonnet') {
  parts:: { words: inputs.words(8) },
  model+: { tagger+: { encoder+: narrow } + narrow, encoder+: narrow, arc_dim: 8, relation_dim: 4 },
  data_loader+: { batch_sampler+: { max_words: 80, large_treebank: 0 } },
  trainer+: {
    num_epochs: 6,
    validation_interval: { epochs: 2 },
    tokenizer: null,
    agreement: null,
    learning_rate_scheduler+: { warmup_steps: 2 },
  },
}
