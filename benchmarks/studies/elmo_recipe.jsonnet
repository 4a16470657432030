// The recipe without and with a ready-made biLM, on four treebanks.
local steps = import '../../training_config/lib/steps.libsonnet';
local data = import 'data.libsonnet';

(import '../../training_config/lib/study.libsonnet') {
  treebanks:: {
    [name]: data.treebank(name) { inputs: { VECTORS_PATH: data.vectors(name[:2]), ELMO_PATH: data.elmo(name[:2]) } }
    for name in ['hu_szeged', 'en_gum', 'en_lines', 'en_ewt']
  },
  metrics: ['UPOS', 'LAS'],
  systems(treebank):: [
    steps.system(side + ' ELMo', [steps.model(steps.shipped('../benchmarks/%s_elmo.jsonnet' % side), treebank, treebank.inputs)])
    for side in ['without', 'with']
  ],
}
