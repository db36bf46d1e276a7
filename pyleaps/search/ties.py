"""When two subsets count as equally good.

Scores are sorted into grades a little wider than rounding, and within a grade the subset whose
ascending units come first wins. Unlike "closer than a tolerance", that is a true ordering, so the
winner does not depend on which subset was found first.
"""

from typing import TypeVar

import numpy as np

from pyleaps.algebra.problem import Problem
from pyleaps.arrays import Floats

Score = TypeVar("Score", float, Floats)

# Rounding moves a residual's length by an amount, not by a share, so grades stop narrowing below FLAT.
STEP = 1e-11
FLAT = 4e-4


def grade(score: Score) -> Score:
    return np.floor(np.log1p(np.sqrt(score) / FLAT) / STEP)


def grade_start(level: float) -> float:
    """The lowest score of a grade."""
    return float((FLAT * np.expm1(level * STEP)) ** 2)


def exact_fit_rss(problem: Problem) -> float:
    """An RSS this small is rounding alone, and counts as zero."""
    return float((1e-12 + 4 * problem.noise[-1]) ** 2) if problem.base_rss else 0.0
