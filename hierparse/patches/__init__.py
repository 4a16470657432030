"""The larger patches to AllenNLP that `compat.apply` makes."""
