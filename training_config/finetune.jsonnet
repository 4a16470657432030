// Goes on training the tagger or parser in MODEL_PATH: an archive, `multilingual`, or `english`,
// which is the default. Needs TRAIN_PATH and DEV_PATH too.
local start = { type: 'hierparse_continued', pretrained_file: std.extVar('MODEL_PATH') };

(import 'default.jsonnet') {
  parts:: {},
  assert $.parts == {} : 'fine-tuning takes no `parts`, as the trained model keeps its own inputs',
  dataset_reader: start { type: 'hierparse.plugin.ContinuedReader' },
  validation_dataset_reader: self.dataset_reader,
  vocabulary: start,
  model: start,

  tokenizer+:: { adapt: true, optimizer+: { lr: 0.002, weight_decay: 0 } },
  // An encoder would have to run on each sentence whose subtrees were swapped.
  data_loader+: { transformer_versions: 1 },
  trainer+: {
    num_epochs: 6,
    optimizer+: { lr: 0.004, weight_decay: 0 },
    learning_rate_scheduler+: { warmup_steps: 20 },
    inherited_metric: {},
    eight_bit_encoder: {},
    holding: {},
  },
}
