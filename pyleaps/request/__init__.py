"""From a caller's keywords to a search: which data, which subsets, and how to run."""
