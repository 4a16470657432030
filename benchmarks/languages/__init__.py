"""Makes the bundled multilingual model, and scores it."""
