// transformer.jsonnet with the middle layers of a 24-layer encoder fine-tuned.
(import '../training_config/transformer.jsonnet') {
  trained_layers:: 10,
  transformer:: { layers: 16, parse_in_bfloat16: true },
  batch_words:: 400,
  // A fine-tuned encoder runs on every batch anyway, so swapped subtrees cost nothing.
  data_loader+: { type: 'hierparse_swapping' },
  trainer+: { num_epochs: 5 },
}
