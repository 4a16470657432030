// Overrides that train Liu et al.'s tagger and parser in minutes on a CPU, where their own 30,000
// steps of 5,000 words would take days. An epoch grows with the square root of a treebank's size.
local schedule(epochs, optimizer) = {
  'data_loader.batch_sampler': { type: 'hierparse_cost', max_words: 500, large_treebank: 420 },
  'trainer.num_epochs': epochs,
  'trainer.patience': null,
  'trainer.validation_interval': { epochs: 4 },
  'trainer.calibration': null,
  'trainer.optimizer': (import 'fused.libsonnet') { type: 'adamw', betas: [0.9, 0.95] } + optimizer,
  'trainer.learning_rate_scheduler': { type: 'linear_with_warmup', warmup_steps: 40 },
};

{
  tagger: schedule(8, { lr: 0.008, weight_decay: 0.05 }),
  // So short a run does better with less dropout.
  parser: schedule(8, { lr: 0.005, weight_decay: 0.1 })
          + { 'model.dropout': 0.2, 'model.encoder.dropout': 0.2, 'model.encoder.weight_dropout': 0.2 },
}
