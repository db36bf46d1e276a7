"""Seeded random formulas against model.matrix in a live R."""

import random

import numpy as np
import pandas as pd
import pytest

from pyleaps import model_matrix
from pyleaps.errors import FormulaError

DATA = """
set.seed(1)
make <- function(n) data.frame(
  y = rnorm(n), a = rnorm(n), b = runif(n, 0.5, 9), x = rep_len(1:6, n), z = replace(rnorm(n), 2:3, NA),
  flag = runif(n) > 0.5, ch = sample(c("west", "east", "north"), n, TRUE),
  f = factor(sample(c("mid", "low"), n, TRUE), c("mid", "low", "high")),
  o = ordered(sample(1:3, n, TRUE), 1:3, c("S", "M", "L"))
)
data <- make(60)
newdata <- make(40)
matrices <- function(text) tryCatch(suppressWarnings({
  frame <- model.frame(as.formula(text), data)
  terms <- delete.response(terms(frame))
  x <- model.matrix(terms(frame), frame)
  new <- tryCatch(
    model.matrix(terms, model.frame(terms, newdata, na.action = na.pass, xlev = .getXlevels(terms, frame))),
    error = function(error) NULL
  )
  list(as.character(colnames(x)), as.integer(rownames(x)), as.numeric(x), as.numeric(new))
}), error = function(error) NULL)
"""
FACTORS = ["f", "o", "ch", "flag", "factor(x)", "cut(b, c(0, 3, 6, 9))", "relevel(factor(ch), 'west')"]
BASES = ["poly(a, 2)", "poly(b, 3, raw = TRUE)", "scale(z)", "splines::ns(b, df = 3)", "splines::bs(a, 4)"]


def number(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "x", "z", "flag", "2", "0.5", "1e-4", "3L", "pi"])
    left, right = number(rng, depth - 1), number(rng, rng.randrange(depth))
    return rng.choice(
        [
            f"{left}{rng.choice('+-*')}{right}",
            f"{left} / b",
            f"-{left}",
            f"({left})",
            f"{left}^2",
            f"x %% 4 * {right}",
            f"{rng.choice(['abs', 'sin', 'sqrt', 'log1p'])}({left})",
            f"{rng.choice(['pmin', 'pmax'])}({left},{right})",
            f"ifelse({condition(rng, depth - 1)}, {left}, {right})",
            f"{left} - mean(a)",
        ]
    )


def condition(rng, depth):
    if depth == 0:
        return rng.choice(["flag", "z>0", "ch=='west'", "f != 'mid'", "o < 'L'", "x %in% c(1,2)", "is.na(z)"])
    left, right = condition(rng, depth - 1), condition(rng, 0)
    return rng.choice([f"{left}&{right}", f"{left}|{right}", f"!{left}", f"a <= {number(rng, depth - 1)}"])


def terms(rng, depth):
    if depth == 0:
        expressions = [f"I(a + {number(rng, 3)})", f"I({condition(rng, 2)})"]
        return rng.choice(rng.choice([["a", "b", "x", "z"], FACTORS, FACTORS[:4], BASES, expressions]))
    left, right = terms(rng, depth - 1), terms(rng, rng.randrange(depth))
    operator = rng.choice([" + ", " + ", " + ", " - ", ":", " * ", "/", " %in% "])
    return rng.choice(
        [f"{left}{operator}{right}", f"({left} + a){operator}({right})", f"({left} + {right})^2"]
    )


def random_formula(seed):
    rng = random.Random(seed)
    right_side = terms(rng, rng.choice([1, 2, 2, 3]))
    return rng.choice(["y ~ {}", "y ~ {}", "y ~ {} - 1", "log(b) ~ 0 + {}", "y ~ . + {}"]).format(right_side)


@pytest.fixture(scope="module")
def frames(r):
    r.r(DATA)

    def frame(name):
        columns = {column: np.array(r.r(f"as.numeric({name}${column})")) for column in "yabxz"}
        columns["flag"] = np.array(r.r(f"as.numeric({name}$flag)")) == 1
        columns["ch"] = list(r.r(f"{name}$ch"))
        for column in "fo":
            values, levels = (list(r.r(f"{read}({name}${column})")) for read in ("as.character", "levels"))
            columns[column] = pd.Categorical(values, levels, ordered=column == "o")
        return pd.DataFrame(columns)

    return frame("data"), frame("newdata")


@pytest.mark.parametrize("seed", range(300))
def test_random_formula(r, frames, seed):
    formula = random_formula(seed)
    data, newdata = frames
    expected = r.r["matrices"](formula)
    if not expected:
        with pytest.raises(FormulaError):
            model_matrix(formula, data)
        return
    names, rows, values, new_values = map(list, expected)
    matrix = model_matrix(formula, data)
    assert list(matrix.columns) == names, formula
    assert list(matrix.index + 1) == rows, formula
    np.testing.assert_allclose(matrix.to_numpy().ravel("F"), values, 1e-9, 1e-10, err_msg=formula)
    if new_values:
        built = model_matrix(formula, data, newdata=newdata).to_numpy().ravel("F")
        np.testing.assert_allclose(built, new_values, 1e-9, 1e-10, err_msg=formula)
