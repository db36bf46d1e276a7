"""Forward selection, backward elimination and sequential replacement.

Each method walks from subset to subset and offers some of what it sees to the `Records`, which keep
the best of each size. docs/search.md gives the rules.
"""

from pyleaps.search.stepwise.elimination import backward
from pyleaps.search.stepwise.replacement import seqrep
from pyleaps.search.stepwise.selection import forward

__all__ = ["backward", "forward", "seqrep"]
