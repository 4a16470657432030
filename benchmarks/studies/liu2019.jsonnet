// Liu et al.'s study in ten languages, with two folds to save time.
local data = import 'data.libsonnet';

(import '../../training_config/studies/liu2019.jsonnet') {
  max_words:: 1200000,
  treebanks:: { [code]: data.language(code) for code in std.split('de es fr it nl pl pt ru tr zh', ' ') },
  folds:: 2,
}
