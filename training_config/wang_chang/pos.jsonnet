// Table 4, "+POS". Needs TRAIN_PATH and DEV_PATH.
(import '../lib/wang_chang.libsonnet') { row:: ['words', 'pos'] }
