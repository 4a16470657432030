"""A study: systems x treebanks x seeds, planned as jobs that end in one report."""
