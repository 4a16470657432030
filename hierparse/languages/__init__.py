"""The names of languages, how to tell them apart, and which model serves which."""
