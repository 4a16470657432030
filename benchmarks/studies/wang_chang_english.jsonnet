// Wang and Chang's ablation on English, with predicted tags and a row with pretrained vectors.
local data = import 'data.libsonnet';

(import '../../training_config/studies/wang_chang.jsonnet') {
  treebanks:: { en_gum: data.treebank('en_gum') { vectors: data.vectors('en'), folds: 5 } },
  seeds:: [1],
  ignore_punctuation: false,
}
