// hierarchical.jsonnet for a treebank without XPOS. Needs TRAIN_PATH and DEV_PATH.
(import '../lib/wang_chang.libsonnet') { row:: ['words', 'characters', 'upos'] }
