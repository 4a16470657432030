"""`hierparse distill`: from raw text and a teacher to a small exported model."""
