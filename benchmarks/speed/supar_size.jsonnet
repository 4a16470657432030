// Our biaffine parser with SuPar's sizes: words and characters, 3x400, and no tagger.
local inputs = import '../../training_config/lib/inputs.libsonnet';

(import '../../training_config/lib/joint.libsonnet') {
  parts:: { words: inputs.words(100), characters: inputs.character_bilstm() },
  model+: { tagger:: null, encoder+: { hidden_dim: 400, layers: 3 }, arc_dim: 500, relation_dim: 100 },
  trainer+: { optimizer+: { lr: 0.002 }, learning_rate_scheduler:: null },
}
