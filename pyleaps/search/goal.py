"""What a search is asked for, and what it gives back.

A search chooses among *units*: single columns, or terms whose columns enter and leave together.
A subset is allowed if it holds everything its units need, and each unit adds rank to those before it.
"""

from dataclasses import dataclass

from pyleaps.arrays import Floats, Ints


@dataclass(frozen=True)
class Penalty:
    """A criterion that orders models as `rss * scale[k] + shift[k]` does, where k is the subset's rank.

    The RSS is in the problem's units. Both arrays cover k = 0 to m and never decrease; `scale` starts at
    1 and `shift` at 0.
    """

    scale: Floats
    shift: Floats


@dataclass(frozen=True)
class Goal:
    starts: Ints  # unit u owns the problem's columns starts[u] to starts[u + 1] - 1
    smallest: int  # sizes count free units; size 0 is the forced columns alone
    largest: int
    nbest: int = 1
    needs: tuple[tuple[int, ...], ...] | None = None  # per unit, every unit that must come with it
    penalty: Penalty | None = None  # if given, find the nbest of all sizes together
    tolerance: float = 0.0
    nested: bool = False  # forward and backward report their greedy path only

    @property
    def n_units(self) -> int:
        return len(self.starts) - 1


@dataclass(frozen=True)
class Found:
    """Models by size and then by rank within it; under a penalty, best first."""

    subsets: list[tuple[int, ...]]  # units, ascending
    rss: Floats  # in the problem's units: multiply by its base_rss
    ranks: Ints  # what each subset adds to the rank of the forced columns
    gaps: Floats  # 0 if proven best, else at most how far above the best, as a ratio minus 1; NaN if stepwise
