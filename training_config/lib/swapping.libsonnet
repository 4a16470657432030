// Add this to a config to train on sentences whose subtrees were swapped with others of their kind.
{ data_loader+: { type: 'hierparse_swapping' } }
