"""Turns torch models into ONNX graphs."""
