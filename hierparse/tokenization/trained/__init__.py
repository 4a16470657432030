"""A tokenizer learned from a treebank: its features, its training data and its runtime."""
