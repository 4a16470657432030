// A study whose treebanks each have a raw `text`, for word vectors and biLMs.
//
// A treebank may also name a `tokenizer`, which is a model, or null for a text that is tokenised
// already, and the `language` to give that model. By default one is trained on the treebank.
local needed = import 'needed.libsonnet';
local steps = import 'steps.libsonnet';

(import 'study.libsonnet') {
  treebank+:: { text: needed('TEXT_PATH') },
  // Liu et al. sample this many words of each language.
  max_words:: 20000000,
  // The overrides of each step.
  tokenizer_overrides:: {},
  bilm_overrides:: {},
  vector_options:: {},

  tokens(treebank)::
    local its = { tokenizer: steps.tokenizer(treebank, $.tokenizer_overrides), language: null } + treebank;
    steps.tokens(its.text, its.tokenizer, its.language, $.max_words),
  bilm_config:: steps.shipped('bilm_cpu.jsonnet'),
  bilm(treebank):: steps.bilm($.bilm_config, $.tokens(treebank), $.bilm_overrides),
  word2vec(treebank):: steps.word2vec($.tokens(treebank).train, $.vector_options),
  lm_corpus(treebank):: $.tokens(treebank).train,
  metrics: ['UPOS', 'LAS'],
}
