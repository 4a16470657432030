// Table 4, "Basic model". Needs TRAIN_PATH and DEV_PATH.
(import '../lib/wang_chang.libsonnet') { row:: ['words'] }
