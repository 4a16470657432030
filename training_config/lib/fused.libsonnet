// Asks for torch's one-pass Adam kernel, which AllenNLP has no argument for. Old torch ignores it.
{ parameter_groups: [[['.'], { fused: true }]] }
