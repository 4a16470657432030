// The steps of a study. Each function stands for a file that a job makes, and its result may be
// given wherever a path may. A step that several systems or treebanks need is made once.
local file(path) = if std.isString(path) then { file: path } else path;
local step(name, label, output, arguments) = { step: name, label: label, output: output, arguments: arguments };
local last(list) = list[std.length(list) - 1];
local base_name(path) = std.split(last(std.split(path, '/')), '.')[0];
local configs = std.substr(std.thisFile, 0, std.length(std.thisFile) - std.length('lib/steps.libsonnet'));

{
  // The path of a config that lies beside lib/, such as 'liu2019/tagger.jsonnet'.
  shipped(config):: configs + config,

  // The archive of one `allennlp train`.
  training(config, variables={}, overrides={}, seed=1, label=base_name(config))::
    step('training', label, 'run/model.tar.gz', { config: config, variables: variables, overrides: overrides, seed: seed }),

  // What a system trains for each seed. `treebank` has `train`, `dev` and `test`.
  model(config, treebank, variables={}, overrides={}):: {
    local splits = { TRAIN_PATH: file(treebank.train), DEV_PATH: if treebank.dev == '' then '' else file(treebank.dev) },
    archive(seed, label='%s, seed %d' % [base_name(config), seed])::
      $.training(config, splits + variables, overrides, seed, label),
    test:: file(treebank.test),
  },

  // A row of the report. Each column is scored from the last of the models that predicts it.
  system(name, models):: {
    name: name,
    prediction(seed):: step('prediction', 'predictions of %s, seed %d' % [name, seed], 'predicted.conllu', {
      models: [model.archive(seed) for model in models],
      inputs: [model.test for model in models],
    }),
  },

  // A tokenizer that has learned the treebank's words and sentences.
  tokenizer(treebank, overrides={})::
    $.model($.shipped('tokenizer.jsonnet'), treebank, overrides=overrides).archive(1, 'tokenizer'),

  // A text as shuffled lines of tokens, in a `train` and a `dev` part. With a null `tokenizer`,
  // the text is tokenised already.
  tokens(text, tokenizer, language=null, max_words=null):: {
    [part]: step('tokens', 'tokens', part + '.txt', {
      text: file(text),
      tokenizer: file(tokenizer),
      language: language,
      max_words: max_words,
    })
    for part in ['train', 'dev']
  },

  // Skip-gram vectors of a tokenised text. `options` are those of gensim's class of that name.
  local vectors(kind, text, options) =
    step(kind, kind, 'vectors.bin', { text: file(text), options: { vector_size: 100, sg: 1 } + options }),
  word2vec(text, options={}):: vectors('word2vec', text, options),
  fasttext(text, options={}):: vectors('fasttext', text, { bucket: 200000 } + options),

  // A biLM of the result of `tokens`.
  bilm(config, tokens, overrides={})::
    $.training(config, { TRAIN_PATH: tokens.train, DEV_PATH: tokens.dev }, overrides),

  // The treebank with predicted tags, as `hierparse jackknife` writes it.
  jackknife(config, treebank, variables={}, overrides={}, folds=5)::
    local tagger(train, label) = $.model(config, treebank { train: train }, variables, overrides).archive(1, label);
    local others(fold) = step('without_fold', 'fold %d' % fold, 'train.conllu', { treebank: file(treebank.train), folds: folds, fold: fold });
    local tagged(part, taggers) = step('tagging', 'tags of ' + part, 'tagged.conllu', { treebank: file(treebank[part]), taggers: taggers });
    local whole = [tagger(treebank.train, base_name(config) + ', seed 1')];
    assert folds >= 2 : 'a jackknife needs two folds or more';
    treebank {
      train: tagged('train', [tagger(others(fold), '%s for fold %d' % [base_name(config), fold]) for fold in std.range(1, folds)]),
      dev: if treebank.dev == '' then '' else tagged('dev', whole),
      test: tagged('test', whole),
    },

  file:: file,
  base_name:: base_name,
}
