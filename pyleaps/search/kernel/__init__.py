"""The branch-and-bound itself, described in docs/search.md.

Everything here is plain Python on arrays that the caller owns. It runs as it stands, which serves a
small first job, and `compiler.py` has Numba compile the same functions for everything else.
"""
