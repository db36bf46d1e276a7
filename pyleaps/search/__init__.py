"""The searches: arrays and positions in; subsets, their RSS and what is proven out."""
