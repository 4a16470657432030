// Liu et al.'s Table 5 on Hungarian.
local data = import 'data.libsonnet';

(import '../../training_config/studies/liu2019_table5.jsonnet') {
  max_words:: data.words_of_text,
  treebanks:: { hu_szeged: data.with_tokens('hu_szeged') },
  overrides:: { 'trainer.num_epochs': 20 },
}
