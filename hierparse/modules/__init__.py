"""torch layers, which take tensors and return tensors."""
