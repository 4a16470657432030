// bilm_cpu.jsonnet over a word table instead of characters: the "word ELMo" of Liu et al.'s Table 5.
(import 'bilm_cpu.jsonnet') { model+: { architecture+: { word_dim: 96, character_dim: 0 } } }
