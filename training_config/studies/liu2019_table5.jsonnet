// Liu et al.'s Table 5: which frozen input helps a model that reads no characters of its own.
// Needs TRAIN_PATH, DEV_PATH, TEST_PATH, and TEXT_PATH with raw text of the treebank's language.
local steps = import '../lib/steps.libsonnet';

(import '../lib/raw_text_study.libsonnet') {
  overrides:: {},

  systems(treebank)::
    local tokens = $.tokens(treebank);
    local system(name, row, variables) =
      steps.system(name, [steps.model(steps.shipped('liu2019/table5_%s.jsonnet' % row), treebank, variables, $.overrides)]);
    local over_words = steps.bilm(steps.shipped('bilm_cpu_words.jsonnet'), tokens, $.bilm_overrides);
    [
      system('word2vec', 'word2vec', { VECTORS_PATH: $.word2vec(treebank) }),
      system('fastText', 'fasttext', { FASTTEXT_PATH: steps.fasttext(tokens.train, $.vector_options) }),
      system('character CNN', 'character_cnn', { ELMO_PATH: $.bilm(treebank) }),
      system('character ELMo', 'character_elmo', { ELMO_PATH: $.bilm(treebank) }),
      system('word ELMo', 'word_elmo', { WORD_ELMO_PATH: over_words }),
    ],
}
