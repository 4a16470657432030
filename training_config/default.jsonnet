// Tags and trees from words and characters, with nothing pretrained. Needs TRAIN_PATH and DEV_PATH.
(import 'lib/recipe.libsonnet') + (import 'lib/swapping.libsonnet') + {
  // With nothing pretrained, and new sentences in every batch, it still gains after the recipe's 20.
  trainer+: { num_epochs: 40 },
}
