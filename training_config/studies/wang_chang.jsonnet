// Wang and Chang's Tables 3 and 4: what characters and tags add, above all on unknown words.
// Needs TRAIN_PATH, DEV_PATH and TEST_PATH, with XPOS.
//
// A treebank with `vectors` gets a fifth row, which starts from them. One with `folds` is parsed
// with the tags of a jackknife, as the paper's English is, and not with its own.
local steps = import '../lib/steps.libsonnet';

(import '../lib/study.libsonnet') {
  seeds:: [1, 2, 3],
  overrides:: {},
  tagger_overrides:: (import '../lib/cpu_schedule.libsonnet').tagger,
  metrics: ['UAS', 'LAS'],
  ignore_punctuation: true,

  systems(treebank)::
    local its = { vectors: '', folds: 0 } + treebank;
    local vectors = { VECTORS_PATH: its.vectors };
    local tagger = steps.shipped('liu2019/tagger.jsonnet');
    local tagged = if its.folds == 0 then treebank else steps.jackknife(tagger, treebank, vectors, $.tagger_overrides, its.folds);
    local system(name, row, data, variables={}) =
      steps.system(name, [steps.model(steps.shipped('wang_chang/%s.jsonnet' % row), data, variables, $.overrides)]);
    [
      system('basic', 'basic', treebank),
      system('+characters', 'characters', treebank),
      system('+POS', 'pos', tagged),
      system('+POS+characters', 'hierarchical', tagged),
    ] + if its.vectors == '' then [] else [system('+POS+characters+vectors', 'pretrained', tagged, vectors)],
}
