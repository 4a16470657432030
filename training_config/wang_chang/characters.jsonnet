// Table 4, "+character". Needs TRAIN_PATH and DEV_PATH.
(import '../lib/wang_chang.libsonnet') { row:: ['words', 'characters'] }
