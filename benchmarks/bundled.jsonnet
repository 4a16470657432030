// distill.jsonnet for the bundled model. So much text needs less dropout, and suits larger batches.
(import '../training_config/distill.jsonnet') {
  dropout:: 0.15,
  batch_words:: 1500,
  vocabulary+: { max_vocab_size: { tokens: 20000 } },
  local lighter = { weight_dropout: 0.05 },
  model+: { tagger+: { encoder+: lighter }, encoder+: lighter },
  data_loader+: { treebank_share: 0.25 },
  trainer+: { num_epochs: 9 },
}
