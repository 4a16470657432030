// Liu et al.'s study in ten languages, with narrower layers and two folds, to take three core-hours.
local data = import 'data.libsonnet';
local characters(place) = { ['model.text_field_embedder.token_embedders.tokens.%s.characters.hidden_dim' % place]: 64 };

(import '../../training_config/studies/liu2019.jsonnet') {
  max_words:: 1200000,
  treebanks:: { [code]: data.language(code) for code in std.split('de es fr it nl pl pt ru tr zh', ' ') },
  folds:: 2,
  schedule+:: {
    tagger+: characters('parts') + { 'model.tagger.encoder.hidden_dim': 100, 'model.tagger.hidden_dim': 100 },
    parser+: characters('parts.word.parts') + { 'model.encoder.hidden_dim': 100, 'model.arc_dim': 128, 'model.relation_dim': 64 },
  },
}
