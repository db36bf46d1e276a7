"""A call's keywords, sorted once by stage, and the search on all rows that answers them."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyleaps.algebra.regression import Regression
from pyleaps.checks import shown
from pyleaps.design import Design
from pyleaps.errors import DependentColumnsWarning, PyleapsError, listing, users_level
from pyleaps.request.candidates import Candidates
from pyleaps.request.options import Options, schedule_of
from pyleaps.request.plan import Plan
from pyleaps.request.source import Sample, Source
from pyleaps.result.outcome import Outcome
from pyleaps.result.records import About
from pyleaps.result.subsets import Subsets
from pyleaps.search.schedule import Schedule

_DEFAULTS_BY_POSITION = {"nvmax": 8, "method": "exhaustive"}
_UNPRINTED = ("x", "y", "formula", "data", "env", "n_jobs", "executor", "progress")


@dataclass(frozen=True)
class Request:
    source: Source
    options: Options
    schedule: Schedule
    call: str | None

    @classmethod
    def of(cls, keywords: Mapping[str, Any], verb: Callable[..., Any] | None = None) -> "Request":
        """`verb` is the public function that received the keywords. As in R, only formulas print a call."""
        source = Source.of(keywords)
        call = _call(verb, source.x, keywords) if verb and isinstance(source.x, str) else None
        return cls(source, Options.of(keywords), schedule_of(keywords), call)

    def read(self) -> Sample:
        return Sample.of(self.source, self.schedule.progress)

    def plan(self, design: Design) -> Plan:
        if not design.names:
            raise PyleapsError(f'The formula "{design.formula}" has no predictors to choose from.')
        return Plan(Candidates.of(design, self.options), self.options)

    def answer(self, sample: Sample) -> Subsets:
        design, plan = sample.design, self.plan(sample.design)
        units = plan.candidates.units
        regression = Regression(sample.triangle, design.intercept)
        if regression.rank < len(design.names) + design.intercept:
            if not units.are_terms:
                _refuse_dependent_forced(regression, design, np.flatnonzero(units.forced_in))
            warnings.warn(_dependence(regression, design), DependentColumnsWarning, stacklevel=users_level())
        models = plan.run(regression, self.schedule)
        if not (models.sizes >= plan.smallest).any():
            raise PyleapsError(
                f"There is no model of size {plan.smallest}: in these {regression.n} rows, too few of the "
                f"{units.noun} that it may hold vary independently. Add rows, lower nvmin or force fewer."
            )
        return Subsets(Outcome(design, regression, units, models, self._about(sample)), sample.rows)

    def _about(self, sample: Sample) -> About:
        options, choice = self.options, self.source.choice
        return About(
            call=self.call,
            method=options.method,
            nbest=options.listed_per_size,
            nvmax=options.nvmax,
            criterion=options.criterion,
            n_missing=sample.n_missing,
            weighted=choice.weights is not None,
            weights=choice.weights if isinstance(choice.weights, str) else None,
            subset=choice.subset if isinstance(choice.subset, str) else None,
        )


def _call(verb: Callable[..., Any], formula: str, keywords: Mapping[str, Any]) -> str:
    """The call on one line, with the keywords that differ from their defaults."""
    defaults = _DEFAULTS_BY_POSITION | (verb.__kwdefaults__ or {})
    arguments = [shown(" ".join(formula.split())), "data"]
    for name, value in keywords.items():
        default = defaults.get(name)
        if name not in _UNPRINTED and not (type(value) is type(default) and value == default):
            arguments.append(f"{name}={shown(value)}")
    return f"{verb.__name__}({', '.join(arguments)})"


def _refuse_dependent_forced(regression: Regression, design: Design, forced: np.ndarray) -> None:
    aliased = forced[np.isnan(regression.fit(forced).coefficients[design.intercept :])]
    if len(aliased):
        raise PyleapsError(
            f"force_in: {listing(design.names[j] for j in aliased)} is constant or linearly dependent on the "
            "other forced columns, so every model would be singular. Leave it out, or pass whole_terms=True."
        )


def _dependence(regression: Regression, design: Design) -> str:
    names = listing(design.names[j] for j in np.flatnonzero(~regression.independent))
    cause = f"With only {regression.n} rows, these" if regression.rank >= regression.n else "These"
    return (
        f"{cause} columns are constant or linearly dependent on earlier ones: {names}. "
        "They stay candidates, but a model holds only columns or terms that add to its rank."
    )
