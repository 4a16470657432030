"""The bidirectional language model behind ELMo, and the file formats it is stored in."""
