"""Models as ONNX graphs. Writing one needs AllenNLP; `file` and `runtime` do not, nor torch."""
