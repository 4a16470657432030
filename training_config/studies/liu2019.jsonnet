// Liu et al.'s main experiment: their tagger and parser without and with ELMo, at a size for a CPU.
// Needs TRAIN_PATH, DEV_PATH, TEST_PATH, and TEXT_PATH with raw text of the treebank's language.
local steps = import '../lib/steps.libsonnet';

(import '../lib/raw_text_study.libsonnet') {
  // Overrides for each of the two models. With {} for both, they train as in the paper.
  schedule:: import '../lib/cpu_schedule.libsonnet',
  folds:: 5,

  systems(treebank)::
    local config(name) = steps.shipped('liu2019/%s.jsonnet' % name);
    local vectors = { VECTORS_PATH: $.word2vec(treebank) };
    local with_elmo = vectors { ELMO_PATH: $.bilm(treebank) };
    // As in the paper, both parsers read the tags of the tagger with ELMo.
    local tagged = steps.jackknife(config('tagger_elmo'), treebank, with_elmo, $.schedule.tagger, $.folds);
    local system(name, suffix, variables) = steps.system(name, [
      steps.model(config('tagger' + suffix), treebank, variables, $.schedule.tagger),
      steps.model(config('parser' + suffix), tagged, variables, $.schedule.parser),
    ]);
    [system('no ELMo', '', vectors), system('ELMo', '_elmo', with_elmo)],
}
