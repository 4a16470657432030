// Table 4, "+POS+character", from random embeddings. Needs TRAIN_PATH and DEV_PATH.
(import '../lib/wang_chang.libsonnet') { row:: ['words', 'characters', 'pos'] }
