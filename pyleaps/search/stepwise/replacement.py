"""Sequential replacement: bring in the next unit, then swap units in and out while that helps."""

from functools import partial

import numpy as np

from pyleaps.algebra.problem import Problem
from pyleaps.arrays import Floats
from pyleaps.search.goal import Found, Goal
from pyleaps.search.stepwise.model import Model
from pyleaps.search.stepwise.records import Records
from pyleaps.search.stepwise.selection import first_units
from pyleaps.search.stepwise.units import Scored, Units


def seqrep(problem: Problem, goal: Goal) -> Found:
    units = Units(problem, goal)
    records = Records(units, goal)
    records.offer_prefixes(first_units(units, goal.largest))
    room = goal.largest + 1  # swaps are scored by way of one unit more
    model = empty = Model(units, room)
    reserve, settled = list(range(units.count)), set()
    while len(model.members) < goal.largest and (step := model.first_addition(reserve)):
        unit, scored = step
        reserve.remove(unit)
        base, model = model, model.with_unit(unit)
        records.offer(scored)
        while swap := _best_swap(model, base, records, room):
            model, leaving, entering = swap
            reserve.remove(entering)
            reserve.insert(0, leaving)
        settled.add(tuple(model.members))

    # A size's best may be a subset that was offered but not moved to.
    for entries in records.by_size.values():
        while entries and entries[0].subset and entries[0].subset not in settled:
            settled.add(entries[0].subset)
            _best_swap(Model(units, room, entries[0].subset), empty, records, room)
    return records.found()


def _best_swap(model: Model, base: Model, records: Records, room: int) -> tuple[Model, int, int] | None:
    """Offer every replacement of each member that can be bettered, and make the swap that R would.

    That is not the swap to the lowest RSS, but the one whose entering unit gains most.
    Most swaps lead to `base` and one unit more, which costs less than a fit from nothing.
    """
    without, table = model.swaps()
    refit = partial(_refit_swap, model, base, base.additions())
    while records.tie_limit(table.min()) < model.span.rss:
        lowest = table.min(axis=1)
        (rows,) = (lowest < model.span.rss).nonzero()
        rows = rows[[records.tie_limit(rss) < model.span.rss for rss in lowest[rows].tolist()]]
        offered = np.full_like(table, np.inf)
        offered[rows] = table[rows]
        records.offer_many(len(model.members), offered.ravel(), refit)

        row = int(rows[(without[rows] - lowest[rows]).argmax()])
        entering = int((table[row] < records.tie_limit(lowest[row])).argmax())
        if scored := refit(row * model.units.count + entering):
            records.offer(scored)
            extends_base = {*scored.subset} == {*base.members, entering}
            swapped = base.with_unit(entering) if extends_base else Model(model.units, room, scored.subset)
            if swapped.span.rss < model.span.rss:  # so that rounding cannot lead in a circle
                return swapped, model.members[row], entering
        table[row, entering] = np.inf
    return None


def _refit_swap(model: Model, base: Model, base_additions: Floats, cell: int) -> Scored | None:
    """The table is only as accurate as the model is well conditioned, so what is kept is fitted anew."""
    row, entering = divmod(cell, model.units.count)
    staying = [*model.members[:row], *model.members[row + 1 :]]
    if staying == base.members:
        return base.confirm_addition(base_additions, entering)
    return model.units.fit(tuple(sorted([*staying, entering])))
