// The tagger and the parser of Liu et al., with the settings of Dozat, Qi and Manning (2017).
local inputs = import 'inputs.libsonnet';
local needed = import 'needed.libsonnet';

local bilstm(layers, dropout, weight_dropout) =
  { type: 'hierparse_bilstm', hidden_dim: 200, layers: layers, dropout: dropout, weight_dropout: weight_dropout };
local word_vector(parts) = inputs.sum(parts, { output_dim: 100 });

local shared = (import 'base.libsonnet') {
  local vectors = std.extVar('VECTORS_PATH'),
  // The terms of equation 3.
  parts:: {
    words: inputs.words(100),
    [if vectors != '' then 'vectors']: inputs.vectors(vectors, { output_dim: 100 }),
    characters: inputs.character_attention({ hidden_dim: 200, output_dim: 100, dropout: 0.33 }),
  },
  assert !std.objectHasAll(self, 'terms') : 'add an input with `parts+::`, not with `terms+::`',
  dropout:: 0.33,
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
    local dropout = self.dropout,
    input:: word_vector(self.parts),
    model+: {
      type: 'hierparse_tagger',
      tagger: { encoder: bilstm(2, dropout, 0.5), columns: ['upos', 'xpos'], hidden_dim: 200, dropout: dropout },
      dropout: dropout,
    },
    trainer+: { validation_metric: '+UPOS' },
  },

  parser: shared {
    local dropout = self.dropout,
    local parser = self,
    local tags(column) = inputs.tags(column, 100, { initial_range: 1 }),
    input:: inputs.concatenation(
      { word: word_vector(parser.parts), tags: inputs.sum({ upos: tags('upos'), xpos: tags('xpos') }) },
      { vector_dropout: 0.33 },
    ),
    model+: { type: 'hierparse_biaffine_parser', encoder: bilstm(3, dropout, 0.33), arc_dim: 400, relation_dim: 100, dropout: dropout },
  },

  // Equation 4.
  with_elmo: { parts+:: { elmo: inputs.elmo(needed('ELMO_PATH'), { output_dim: 100, dropout: 0.33 }) } },

  // Table 5: a trained embedding plus one frozen input, and no character model.
  ablation(frozen):: (import 'joint.libsonnet') {
    parts:: { words: inputs.words(100, options={ unknown_rate: 0.2 }), frozen: frozen },
    input:: word_vector(self.parts),
  },
  vectors_ablation(read, variable):: self.ablation(read(needed(variable), { output_dim: 100 })),
  elmo_ablation(variable, options={})::
    self.ablation(inputs.elmo(needed(variable), { output_dim: 100, layer_norm: true, dropout: 0.1 } + options)),
}
