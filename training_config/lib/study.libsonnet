// What every study shares. It trains each of its systems on each treebank with each seed.
local needed = import 'needed.libsonnet';
local steps = import 'steps.libsonnet';

{
  // By name, each with `train`, `dev`, `test` and whatever else the systems read from it.
  treebanks:: {
    [steps.base_name(needed('TRAIN_PATH'))]: $.treebank,
  },
  // The one treebank of a study that lists none.
  treebank:: { train: needed('TRAIN_PATH'), dev: std.extVar('DEV_PATH'), test: needed('TEST_PATH') },
  // A list of `steps.system`. Each is compared with those before it.
  systems(treebank):: error 'set `systems(treebank)`',
  // A tokenised text. The report then splits unknown words by whether that text has them.
  lm_corpus(treebank):: null,
  seeds:: [1],

  metrics: ['UPOS', 'UAS', 'LAS'],
  ignore_punctuation: false,
  subtypes: false,

  local distinct(list) = std.length(list) > 0 && std.length(std.set(list)) == std.length(list),
  assert distinct($.seeds) : 'a study needs one seed or more, and each only once',
  assert std.length($.treebanks) > 0 : 'a study needs a treebank',
  plan: [
    local treebank = $.treebanks[name];
    local systems = $.systems(treebank);
    assert distinct([system.name for system in systems]) : 'a study needs systems, each with a name of its own';
    {
      name: name,
      train: steps.file(treebank.train),
      test: steps.file(treebank.test),
      lm_corpus: steps.file($.lm_corpus(treebank)),
      systems: [
        { name: system.name, runs: [{ seed: seed, prediction: system.prediction(seed) } for seed in $.seeds] }
        for system in systems
      ],
    }
    for name in std.objectFields($.treebanks)
  ],
}
