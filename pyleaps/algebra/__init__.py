"""Least squares on a small triangular summary of the rows. No names and no pandas."""
