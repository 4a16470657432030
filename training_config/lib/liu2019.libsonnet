// The tagger and the parser of Liu et al., with the settings of Dozat, Qi and Manning (2017).
local inputs = import 'inputs.libsonnet';

local bilstm(layers, weight_dropout) =
  { type: 'hierparse_bilstm', hidden_dim: 200, layers: layers, dropout: 0.33, weight_dropout: weight_dropout };

local shared = (import 'base.libsonnet') {
  // The terms of equation 3.
  terms:: {
    words: inputs.words(100),
    vectors: inputs.vectors(std.extVar('VECTORS_PATH'), { output_dim: 100 }),
    characters: inputs.character_attention({ hidden_dim: 200, output_dim: 100, dropout: 0.33 }),
  },
  batch_words:: 5000,
  // However small the treebank, dev is scored at most every 100 steps.
  data_loader+: { batch_sampler+: { min_batches: 100 } },
  trainer+: {
    num_epochs: 300,
    patience: 30,
    optimizer: (import 'fused.libsonnet') { type: 'adam', lr: 0.002, betas: [0.9, 0.9] },
    learning_rate_scheduler: { type: 'hierparse_exponential_decay', factor: 0.75, steps: 5000 },
    grad_norm: 5,
  },
};

{
  tagger: shared {
    input:: inputs.sum(self.terms),
    model+: {
      type: 'hierparse_tagger',
      tagger: { encoder: bilstm(2, 0.5), columns: ['upos', 'xpos'], hidden_dim: 200, dropout: 0.33 },
      dropout: 0.33,
    },
    trainer+: { validation_metric: '+UPOS' },
  },

  parser: shared {
    local tags(column) = inputs.tags(column, 100, { initial_range: 1 }),
    local parser = self,
    input:: inputs.concatenation(
      { word: inputs.sum(parser.terms), tags: inputs.sum({ upos: tags('upos'), xpos: tags('xpos') }) },
      { vector_dropout: 0.33 },
    ),
    model+: { type: 'hierparse_biaffine_parser', encoder: bilstm(3, 0.33), arc_dim: 400, relation_dim: 100, dropout: 0.33 },
  },

  // Equation 4.
  with_elmo: { terms+:: { elmo: inputs.elmo(std.extVar('ELMO_PATH'), { output_dim: 100, dropout: 0.33 }) } },

  // Table 5: a trained embedding plus one frozen input, and no character model.
  ablation(frozen):: (import 'joint.libsonnet') {
    input:: inputs.sum({ words: inputs.words(100, options={ unknown_rate: 0.2 }), frozen: frozen }),
  },
  elmo_ablation(variable, options={})::
    self.ablation(inputs.elmo(std.extVar(variable), { output_dim: 100, layer_norm: true, dropout: 0.1 } + options)),
}
