// transformer.jsonnet as a teacher, with a cache that holds 230,000 words of a base-sized encoder.
(import '../training_config/transformer.jsonnet') {
  transformer:: { parse_in_bfloat16: true, cache_megabytes: 8192 },
}
