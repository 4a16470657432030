// A biLM of Liu et al.'s size, which needs a GPU. Needs TRAIN_PATH and DEV_PATH.
// For mixed precision, add: -o '{"trainer.use_amp": true}'
import 'lib/bilm.libsonnet'
