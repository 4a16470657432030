"""A Hugging Face encoder of BERT's family, in 8 bits and without torch."""
