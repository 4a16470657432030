// The paper's full setting: word embeddings start from pretrained vectors. Needs TRAIN_PATH,
// DEV_PATH and VECTORS_PATH.
local inputs = import '../lib/inputs.libsonnet';
local needed = import '../lib/needed.libsonnet';

(import '../lib/wang_chang.libsonnet') {
  available+:: {
    // Training learns a change to each vector, so a word that the treebank lacks keeps its vector.
    pretrained: inputs.sum(
      { vectors: inputs.vectors(needed('VECTORS_PATH'), { deviation: 0.2, name: 'pretrained' }), change: inputs.words(100, lowercase=false) },
      { output_dim: 100 },
    ),
  },
  row:: ['pretrained', 'characters', 'pos'],
}
