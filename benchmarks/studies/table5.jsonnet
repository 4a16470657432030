// Liu et al.'s Table 5 on Hungarian.
local data = import 'data.libsonnet';

(import '../../training_config/studies/liu2019_table5.jsonnet') {
  max_words:: 5000000,
  treebanks:: { hu_szeged: data.with_tokens('hu_szeged') },
  word2vec(treebank):: data.vectors('hu'),
  overrides:: { 'trainer.num_epochs': 20 },
}
