// The models of fixtures/stored/, chosen by MODEL.
local inputs = import '../../training_config/lib/inputs.libsonnet';
local bilstm = { type: 'hierparse_bilstm', hidden_dim: 8 };
local tagger = { encoder: bilstm, hidden_dim: 8, dropout: 0 };
local words = inputs.words(8);
local characters = inputs.character_bilstm({ embedding_dim: 4, hidden_dim: 4 });

local base = (import '../../training_config/lib/base.libsonnet') {
  batch_words:: 60,
  model+: { dropout: 0 },
  trainer+: { num_epochs: 12, optimizer: { type: 'adam', lr: 0.02 } },
};

local recipe(part) = base {
  input:: inputs.concatenation({ words: words, part: part }),
  model+: {
    type: 'hierparse_biaffine_parser',
    tagger: tagger,
    encoder: bilstm { layers: 2, residual: true },
    arc_dim: 8,
    relation_dim: 8,
    score_distances: true,
    label_smoothing: 0.05,
  },
};

local small_tokenizer = { tokenizer+:: { model+: { hidden_dim: 8, layers: 1 }, data_loader+: { max_passes: 100 } } };

{
  lemmas: recipe(characters) {
    model+: { tagger+: { columns: ['upos', 'xpos', 'feats', 'lemma'], codecs: { feats: 'features' } } },
    trainer+: { tokenizer: ((import '../../training_config/default.jsonnet') + small_tokenizer).tokenizer },
  },
  agreeing: self.lemmas { trainer+: { tokenizer: null, agreement: {} } },
  multilingual: (import '../tiny_multilingual.jsonnet') + small_tokenizer + {
    parts+:: { words: words, characters: characters },
    model+: { tagger+: tagger { hidden_dims: {} }, encoder: bilstm, arc_dim: 8, relation_dim: 8 },
  },
  fine_tuned: (import '../../training_config/finetune.jsonnet') { trainer+: { num_epochs: 1 } },
  tokenizer: (import '../../training_config/tokenizer.jsonnet') {
    model+: { hidden_dim: 8, layers: 1 },
    data_loader+: { max_passes: 100 },
  },
  recipe: recipe(characters),
  standardised_elmo: recipe(inputs.elmo('bilm.tar.gz', { output_dim: 8, layer_norm: true, standardise: true, fixed_scale: 0.1 })),
  fasttext: recipe(inputs.fasttext('fasttext.bin', { output_dim: 8 })),
  transformer: recipe(inputs.transformer('encoder', { output_dim: 8, trained_layers: 1 })),
  bilm: (import '../../training_config/bilm_cpu.jsonnet') {
    batch_size:: 4,
    model+: { architecture+: { projection_dim: 4, cell_dim: 8, word_dim: 4, character_dim: 4, filters: [[1, 4], [2, 4]] } },
  },
  tagger: base {
    input:: inputs.sum({
      elmo: inputs.elmo('bilm.tar.gz'),
      characters: inputs.character_attention({ embedding_dim: 4, hidden_dim: 8, output_dim: 8 }),
    }),
    min_word_count:: null,
    model+: { type: 'hierparse_tagger', tagger: tagger },
    trainer+: { validation_metric: '+UPOS' },
  },
  biaffine_parser: base {
    input:: inputs.concatenation({ words: words, characters: characters, vectors: inputs.vectors('vectors.txt') }),
    model+: { type: 'hierparse_biaffine_parser', tagger: tagger, encoder: bilstm, arc_dim: 8, relation_dim: 8 },
  },
  segment_parser: base {
    input:: inputs.hierarchical_lstm({ words: words, characters: characters, pos: inputs.tags('xpos', 4) }, { projection_dim: 8, hidden_dim: 8 }),
    model+: { type: 'hierparse_segment_parser', segment_dim: 4, distance_dim: 4, hidden_dim: 16, warm_up_steps: 40 },
  },
}[std.extVar('MODEL')]
