// The parser of allennlp-models over our sum of words and characters. Needs TRAIN_PATH and DEV_PATH.
local inputs = import '../lib/inputs.libsonnet';

(import 'stock_parser.jsonnet') {
  parts:: {
    words: inputs.words(100),
    bilstm: inputs.character_bilstm({ output_dim: 100 }),
    attention: inputs.character_attention({ output_dim: 100 }),
  },
}
