// Liu et al.'s study on fourteen treebanks in twelve languages.
local data = import 'data.libsonnet';

(import '../../training_config/studies/liu2019.jsonnet') {
  max_words:: data.words_of_text,
  treebanks:: { [code]: data.language(code) for code in std.split('de es fr it nl pl pt ru tr zh', ' ') }
              + { [name]: data.with_tokens(name) for name in ['en_ewt', 'en_gum', 'en_lines', 'hu_szeged'] },
}
