"""What is corrected in the tokens and sentence ends that a tokenizer finds."""
