// Tags and trees from words and characters, with nothing pretrained. Needs TRAIN_PATH and DEV_PATH.
(import 'lib/recipe.libsonnet') + (import 'lib/swapping.libsonnet')
