"""Which columns or terms are in every model, in none, or free for the search to choose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyleaps.arrays import Bools, Ints
from pyleaps.design import Design
from pyleaps.errors import PyleapsError, listing
from pyleaps.request.forcing import forced_columns
from pyleaps.request.options import Options
from pyleaps.result.records import Units


@dataclass(frozen=True)
class Candidates:
    units: Units
    base: Bools  # per unit: forced in, or needed by a unit that is
    free: Ints  # the units that the search chooses among
    needs: tuple[tuple[int, ...], ...] | None  # per free unit, as positions in `free`

    @classmethod
    def of(cls, design: Design, options: Options) -> "Candidates":
        units = _units(design, options)
        if both := units.named(units.forced_in & units.forced_out):
            raise PyleapsError(f"force_in and force_out both hold {listing(both)}. Keep each in one of them.")
        if options.hierarchy:
            return cls._under_hierarchy(units, _needs(design, options))
        return cls(units, units.forced_in, np.flatnonzero(~(units.forced_in | units.forced_out)), None)

    @classmethod
    def _under_hierarchy(cls, units: Units, needs: Sequence[Sequence[int]]) -> "Candidates":
        base, barred = units.forced_in.copy(), units.forced_out.copy()
        for unit, needed in enumerate(needs):
            lacking = [units.names[other] for other in needed if units.forced_out[other]]
            if lacking and units.forced_in[unit]:
                raise PyleapsError(
                    f'force_in holds "{units.names[unit]}", which under hierarchy=True needs '
                    f"{listing(lacking)} from force_out. Drop one of the three demands."
                )
            barred[unit] |= bool(lacking)
            base[list(needed)] |= units.forced_in[unit]
        free = np.flatnonzero(~(base | barred))
        position = {unit: place for place, unit in enumerate(free.tolist())}
        among_free = tuple(
            tuple(position[other] for other in needs[unit] if not base[other]) for unit in position
        )
        return cls(units, base, free, among_free if any(among_free) else None)

    @property
    def base_columns(self) -> Ints:
        return np.flatnonzero(self.base[self.units.of_column])

    def free_columns(self) -> tuple[Ints, Ints]:
        """The free units' columns, unit by unit, and where each unit starts among them."""
        if not self.units.are_terms:
            return self.free, np.arange(len(self.free) + 1)
        of_column = self.units.of_column
        columns = np.flatnonzero(np.isin(of_column, self.free))
        columns = columns[np.argsort(of_column[columns], kind="stable")]
        return columns, np.append(np.searchsorted(of_column[columns], self.free), len(columns))


def _units(design: Design, options: Options) -> Units:
    """Under `whole_terms`, forcing a column forces its term."""
    names = design.term_labels if options.whole_terms else design.names
    of_column = np.asarray(design.assign) if options.whole_terms else np.arange(len(names))
    forced_in, forced_out = np.zeros((2, len(names)), dtype=bool)
    forced_in[of_column[forced_columns("force_in", options.force_in, design, options.whole_terms)]] = True
    forced_out[of_column[forced_columns("force_out", options.force_out, design, options.whole_terms)]] = True
    return Units(list(names), of_column, forced_in, forced_out, options.whole_terms)


def _needs(design: Design, options: Options) -> Sequence[Sequence[int]]:
    needs = design.term_needs() if options.whole_terms else design.column_needs()
    if design.formula is None and not any(needs):
        raise PyleapsError(
            "hierarchy: nothing says which columns of the matrix are interactions. "
            'Use a formula, or name the columns or groups as R does: "a", "b", "a:b".'
        )
    return needs
