// Wang and Chang's ablation on Chinese, with gold tags and three seeds.
(import '../../training_config/studies/wang_chang.jsonnet') {
  treebanks:: { zh_gsd: (import 'data.libsonnet').treebank('zh_gsd') },
  overrides:: { 'trainer.num_epochs': 16 },
}
