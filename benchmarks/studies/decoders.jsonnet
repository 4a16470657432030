// The segment parser with each decoder, on a treebank with many crossing arcs and with gold UPOS.
local steps = import '../../training_config/lib/steps.libsonnet';

(import '../../training_config/lib/study.libsonnet') {
  treebanks:: { hu_szeged: (import 'data.libsonnet').treebank('hu_szeged') },
  local config = steps.shipped('wang_chang/upos.jsonnet'),
  systems(treebank):: [
    steps.system(name, [steps.model(config, treebank, overrides={ 'model.decoder': std.asciiLower(name), 'trainer.num_epochs': 30 })])
    for name in ['Eisner', 'MST']
  ],
}
