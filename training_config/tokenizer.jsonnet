// A tokenizer alone, to put before any parser with -m. Needs TRAIN_PATH and DEV_PATH.
local default = import 'default.jsonnet';
local tokenizer = default.tokenizer;

{
  assert !std.objectHasAll(self, 'parts') : 'a tokenizer takes no `parts`, as it reads only characters',
  dataset_reader: { type: 'hierparse.plugin.TreebankReader' },
  train_data_path: default.train_data_path,
  validation_data_path: default.validation_data_path,
  datasets_for_vocab_creation: ['train'],
  vocabulary: { type: 'hierparse_tokenizer' },
  model: tokenizer.model,
  data_loader: tokenizer.data_loader,
  // A batch is read as one running text.
  validation_data_loader: { batch_size: 5000 },
  trainer: {
    num_epochs: 1,  // the loader sets its length
    optimizer: tokenizer.optimizer,
    learning_rate_scheduler: tokenizer.learning_rate_scheduler,
    grad_norm: tokenizer.grad_norm,
    validation_metric: ['+Words', '+Sentences'],
    tokenizer_storage: {},
    run_confidence_checks: false,
  },
}
