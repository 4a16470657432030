// What `hierparse review` cross-validates with: compact.jsonnet without a tokenizer.
(import 'compact.jsonnet') {
  trainer+: { callbacks: [c for c in super.callbacks if c.type != 'hierparse_tokenizer_training'] },
}
