"""Everything that a finished search knows, and its form in a pickle."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyleaps.algebra.regression import Regression
from pyleaps.algebra.triangle import Triangle
from pyleaps.arrays import Bools, Floats, Ints
from pyleaps.design import Design
from pyleaps.errors import PyleapsError
from pyleaps.result.records import INTERCEPT, About, Models, Units

# The fields of the records are the keys of the state. To change them, raise this and convert older states.
STATE_VERSION = 1


@dataclass(frozen=True)
class Outcome:
    design: Design
    regression: Regression
    units: Units
    models: Models
    about: About

    @property
    def column_members(self) -> Bools:
        return self.models.members[:, self.units.of_column]

    def columns_of(self, model: int) -> Ints:
        """A model's columns, in the order of display."""
        order = self.units.column_order()
        return order[self.models.members[model, self.units.of_column[order]]]

    def plane(self, model: int) -> tuple[float, Floats]:
        """A model's constant, and its columns' slopes. An aliased column counts for nothing, as in `lm`."""
        coefficients = np.nan_to_num(self.regression.fit(self.columns_of(model)).coefficients)
        return (float(coefficients[0]), coefficients[1:]) if self.design.intercept else (0.0, coefficients)

    def labels(self, names: list[str], positions: Ints) -> list[str]:
        """The names at these positions, after the intercept's if there is one."""
        return [INTERCEPT] * self.design.intercept + [names[position] for position in positions.tolist()]

    def with_intercept(self, members: Bools) -> Bools:
        return np.hstack([np.ones((len(members), int(self.design.intercept)), dtype=bool), members])

    def to_state(self) -> dict[str, Any]:
        return {
            "version": STATE_VERSION,
            "design": self.design.to_state(),
            "triangle": dict(vars(self.regression.triangle)),
            "units": dict(vars(self.units)),
            "models": dict(vars(self.models)),
            "about": dict(vars(self.about)),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Outcome":
        if state["version"] > STATE_VERSION:
            raise PyleapsError(
                f"This result was saved by a newer pyleaps, in format {state['version']}; "
                f"this one reads formats up to {STATE_VERSION}. Upgrade pyleaps to open it."
            )
        design = Design.from_state(state["design"])
        regression = Regression(Triangle(**state["triangle"]), design.intercept)
        return cls(
            design, regression, Units(**state["units"]), Models(**state["models"]), About(**state["about"])
        )
