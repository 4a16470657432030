// What `hierparse review` cross-validates with: compact.jsonnet without a tokenizer.
(import 'compact.jsonnet') {
  // Smoothing gives an absurd label the same score as a merely unlikely one.
  model+: { label_smoothing: 0 },
  trainer+: { tokenizer: null },
}
