"""The R functions that a formula may call.

Each takes Vectors and returns one. Its parameters are R's, in lower case with underscores for dots. A
function that looks beyond the row at hand takes a `Column` first.
"""

from collections.abc import Callable

from pyleaps.design.functions import bases, constants, elementwise, factors, statistics
from pyleaps.design.vectors import Vector

FUNCTIONS: dict[str, Callable[..., Vector]] = {
    **elementwise.FUNCTIONS,
    **constants.FUNCTIONS,
    **statistics.FUNCTIONS,
    **factors.FUNCTIONS,
    **bases.FUNCTIONS,
}
