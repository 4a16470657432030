// The first release's recipe, kept for the configs that import it. New ones build on default.jsonnet.
(import 'joint.libsonnet') {
  model+: { encoder+: { residual: true }, score_distances: true, label_smoothing: 0.05 },
  // 20 passes over 200,000 words or more, 60 over 20,000, and 200 over 2,000.
  data_loader+: { batch_sampler+: { min_batches: 1, large_treebank: 340 } },
  trainer+: { num_epochs: 20, optimizer+: { lr: 0.01, weight_decay: 0.05 } },
}
