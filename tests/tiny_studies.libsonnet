// The shipped studies, cut down to a few steps of each job.
local brief = { 'trainer.num_epochs': 1, data_loader: { batch_size: 10 } };
local from_raw_text = {
  tokenizer_overrides:: { 'data_loader.max_passes': 20, 'model.hidden_dim': 16, 'model.layers': 1 },
  bilm_overrides:: { 'trainer.num_epochs': 1 },
  vector_options:: { min_count: 1 },
};

{
  liu2019: (import '../training_config/studies/liu2019.jsonnet') + from_raw_text {
    local shorter = { 'data_loader.batch_sampler': { type: 'hierparse_cost', max_words: 100 }, 'trainer.num_epochs': 2 },
    schedule+:: { tagger+: shorter, parser+: shorter },
    folds:: 2,
  },
  liu2019_table5: (import '../training_config/studies/liu2019_table5.jsonnet') + from_raw_text {
    overrides:: brief,
  },
  wang_chang: (import '../training_config/studies/wang_chang.jsonnet') {
    overrides:: brief,
    seeds:: [1, 2],
  },
}
