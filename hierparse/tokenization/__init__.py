"""From running text to sentences of tokens and words, by a trained model or by spaCy's rules."""
