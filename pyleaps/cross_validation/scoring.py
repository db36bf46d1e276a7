"""The search repeated on each fold's training rows, and its models scored on the fold."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyleaps.algebra.coefficients import Coefficients
from pyleaps.algebra.regression import Regression
from pyleaps.arrays import Ints
from pyleaps.checks import shown
from pyleaps.cross_validation.folds import Folds
from pyleaps.cross_validation.result import CrossValidation, Scores
from pyleaps.errors import PyleapsError
from pyleaps.progress import progress_bar
from pyleaps.request.request import Request
from pyleaps.search.schedule import Schedule


def cross_validate(request: Request, folds: Folds) -> CrossValidation:
    schedules = _shares(request.schedule, len(folds.labels) + 1)
    fit = replace(request, schedule=next(schedules)).answer(folds.sample)
    return CrossValidation(fit, _score(request, folds, np.unique(fit.size), schedules))


def _shares(schedule: Schedule, n_searches: int) -> Iterator[Schedule]:
    """A schedule for each search in turn, with an equal share of the time that is left."""
    started = time.monotonic()
    for left in range(n_searches, 0, -1):
        if schedule.time_limit is None:
            yield schedule
        else:
            yield replace(
                schedule, time_limit=max(schedule.time_limit - (time.monotonic() - started), 0) / left
            )


def _score(request: Request, folds: Folds, sizes: Ints, schedules: Iterator[Schedule]) -> Scores:
    """Training rows that lack a level may allow no model of some size; the next smaller stands in."""
    design = folds.sample.design
    plan = request.plan(design)
    plan = replace(plan, options=replace(plan.options, nbest=1, nvmax=int(sizes[-1])))
    errors, n_short, n_unproven = [], 0, 0
    with progress_bar(request.schedule.progress, len(folds.labels), "fold") as bar:
        for label, (training, held_out), schedule in zip(folds.labels, folds.pairs, schedules, strict=True):
            regression = Regression(training, design.intercept)
            try:
                models = plan.run(regression, schedule)
            except PyleapsError as error:
                raise PyleapsError(f"Without fold {shown(label)}: {error}") from error
            if not len(models.rss):
                raise PyleapsError(
                    f"Without fold {shown(label)}, there is no model of size {sizes[0]}. Lower nvmin."
                )
            members = models.members[:, plan.candidates.units.of_column]
            by_model = Coefficients.of(regression, members, models.ranks).mean_squared_errors(held_out)
            nearest = np.maximum(models.sizes.searchsorted(sizes, side="right") - 1, 0)
            errors.append(by_model[nearest])
            n_short += bool((models.sizes[nearest] != sizes).any())
            n_unproven += bool((models.gaps > 0).any())
            bar.update()
    return Scores(folds.labels, sizes, np.array(errors), n_short, n_unproven)
