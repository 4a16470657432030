// The transformer recipe with its top layers trained, shortened to suit a CPU.
(import '../training_config/transformer.jsonnet') { trained_layers:: 4, trainer+: { num_epochs: 4 } }
