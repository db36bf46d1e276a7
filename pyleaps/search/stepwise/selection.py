"""Forward selection: add the unit that lowers the RSS most."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from pyleaps.algebra.problem import Problem
from pyleaps.arrays import Floats
from pyleaps.search.goal import Found, Goal
from pyleaps.search.stepwise.model import Model
from pyleaps.search.stepwise.records import Records
from pyleaps.search.stepwise.units import Scored, Units


def forward(problem: Problem, goal: Goal) -> Found:
    units = Units(problem, goal)
    records = Records(units, goal)
    if not goal.nested:
        records.offer_prefixes(first_units(units, goal.largest))
    model = Model(units, goal.largest)
    for additions, best in greedy_steps(model, records, goal.largest):
        records.offer(best)
        if not goal.nested:
            records.offer_many(len(best.subset), additions, partial(model.confirm_addition, additions))
    return records.found()


def greedy_steps(model: Model, records: Records, largest: int) -> Iterator[tuple[Floats, Scored]]:
    """Grow the model. Before each step, give the RSS of every addition, and the best of them."""
    while len(model.members) < largest:
        additions = model.additions()
        while (lowest := additions.item(additions.argmin())) < np.inf:
            unit = int((additions < records.tie_limit(lowest)).argmax())
            if best := model.confirm_addition(additions, unit):
                break
            additions[unit] = np.inf
        else:
            return
        yield additions, best
        model.add(unit)


def first_units(units: Units, largest: int) -> list[int]:
    """The first units in the formula's order, passing over those that cannot enter yet."""
    if units.are_independent and (units.needed < units.needing).all():
        return list(range(min(largest, units.count)))
    model = Model(units, largest)
    order: list[int] = []
    while len(order) < largest and (step := model.first_addition(range(units.count))):
        order.append(step[0])
        model.add(step[0])
    return order
