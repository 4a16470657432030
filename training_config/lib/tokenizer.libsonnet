// How a tokenizer is trained, whether alone (tokenizer.jsonnet) or after a parser.
// A parser's config lists this among its trainer's callbacks.
{
  type: 'hierparse_tokenizer_training',
  model: { type: 'hierparse_tokenizer', hidden_dim: 64, layers: 2, dropout: 0.1 },
  data_loader: { type: 'hierparse_windows', window_size: 100, batch_size: 16, passes: 20 },
  optimizer: (import 'fused.libsonnet') { type: 'adamw', lr: 0.01, betas: [0.9, 0.95], weight_decay: 0.05 },
  learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 20 },
  grad_norm: 1,
}
