// Our joint model over AllenNLP's own embedders and encoders. Needs TRAIN_PATH and DEV_PATH.
(import '../lib/joint.libsonnet') {
  parts:: {
    words: {
      indexer: { type: 'single_id', lowercase_tokens: true },
      embedder: { type: 'embedding', embedding_dim: 100 },
    },
    characters: {
      indexer: { type: 'characters', min_padding_length: 3 },
      embedder: {
        type: 'character_encoding',
        embedding: { embedding_dim: 32, vocab_namespace: 'token_characters' },
        encoder: { type: 'lstm', input_size: 32, hidden_size: 100, bidirectional: true },
      },
    },
  },
  model+: {
    tagger+: { encoder: { type: 'lstm', hidden_size: 200, bidirectional: true } },
    encoder: { type: 'stacked_bidirectional_lstm', hidden_size: 200, num_layers: 2, recurrent_dropout_probability: 0.3 },
  },
}
