// distill.jsonnet for the bundled model. So much text needs less dropout, and suits larger batches.
(import '../training_config/distill.jsonnet') {
  dropout:: 0.15,
  batch_words:: 1500,
  vocabulary+: { max_vocab_size: { tokens: 20000 } },
  local lighter = { weight_dropout: 0.05 },
  model+: {
    // Tags are read off the second layer, which pays where there is so much to learn from.
    tagger+: { encoder+: lighter { layers: 2, residual: true } },
    encoder+: lighter { layers: 1 },
  },
  data_loader+: { treebank_share: 0.33 },
  trainer+: {
    num_epochs: 7,
    optimizer+: { lr: 0.004, weight_decay: 0.05 },
    // No tokenizer is trained, for the first round's stays.
    tokenizer: null,
    validation_interval: null,
    description: { language: 'en' },
    callbacks: [{ type: 'first_round.FirstRound' }],
  },
}
