"""The featuriser: from words to arrays, once for each distinct word, for archives and exports."""
