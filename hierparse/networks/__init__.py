"""Each model's network and its loss: tensors in, tensors out, and never a wait for the device."""
