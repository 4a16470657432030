"""Between sentences and arrays, without torch: batches, label ids, and scores to annotation."""
