"""Everyday jobs beside leaps, on one thread, result tables included."""

import harness  # isort: skip

import tracemalloc
import warnings
from functools import partial

import numpy as np
import pandas as pd

from pyleaps import DependentColumnsWarning, regsubsets

READ_HITTERS = f'hitters <- read.csv("{harness.HITTERS.as_posix()}", row.names = 1, stringsAsFactors = TRUE)'


def simulated(n, p):
    """Each column is correlated with the one before it, and ten of them matter."""
    rng = np.random.default_rng(p)
    x = rng.standard_normal((n, p))
    x[:, 1:] += 0.5 * x[:, :-1]
    return x, x[:, rng.choice(p, 10, replace=False)].sum(axis=1) + 3 * rng.standard_normal(n)


def search(*data, nvmax, method):
    """The fit, after making the tables that R's `summary` makes."""
    fit = regsubsets(*data, nvmax, method, n_jobs=1)
    for table in ("which", "rsq", "rss", "adjr2", "cp", "bic", "outmat"):
        getattr(fit, table)
    return fit


def extra_memory(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.3g} MB"


def beside_r(name, data, r_data, nvmax, method, setup="", **arrays):
    job = partial(search, *data, nvmax=nvmax, method=method)
    job()  # loads what loads on first use
    ours, fit = harness.best_time(job, 3)
    call = f'summary(regsubsets({r_data}, nvmax = {nvmax}, method = "{method}", really.big = TRUE))'
    theirs, *rss = harness.run_r(f"{setup}\ncat(best_time(function() s <<- {call}, 3), s$rss)", **arrays)
    if method == "seqrep":  # which may better R's answer
        np.testing.assert_array_less(fit.rss, np.multiply(rss, 1 + 1e-9))
    else:
        np.testing.assert_allclose(fit.rss, rss, rtol=1e-9)
    times = map(harness.seconds, (ours, theirs))
    return name, method, nvmax, *times, f"{theirs / ours:.2f}", extra_memory(job)


def searches():
    hitters = pd.read_csv(harness.HITTERS, index_col=0)
    for method in ("forward", "exhaustive"):
        yield beside_r("Hitters", ("Salary ~ .", hitters), "Salary ~ ., hitters", 19, method, READ_HITTERS)

    for n, p, nvmax, method in (
        (5000, 1000, 50, "forward"),
        (2000, 300, 50, "backward"),
        (2000, 300, 20, "seqrep"),
    ):
        x, y = simulated(n, p)
        yield beside_r(f"{n} x {p}", (x, y), "x, y", nvmax, method, x=x, y=y)

    x, y = simulated(1_000_000, 30)
    name = f"1e6 x 30 ({x.nbytes / 1e6:.0f} MB)"
    yield beside_r(f"{name}, matrix", (x, y), "x, y", 8, "exhaustive", x=x, y=y)
    data = "y ~ .", pd.DataFrame(x).add_prefix("x").assign(y=y)
    yield beside_r(f"{name}, formula", data, "y ~ ., d", 8, "exhaustive", "d <- data.frame(x, y)", x=x, y=y)


def wide():
    """leaps would need a 20,000-square triangle, so the check is a plain least-squares fit of each model."""
    x, y = simulated(500, 20_000)
    job = partial(search, x, y, nvmax=50, method="forward")
    took, fit = harness.best_time(job, 3)
    with_ones = np.column_stack([np.ones(len(x)), x])
    expected = [np.linalg.lstsq(with_ones[:, holds], y)[1][0] for holds in fit.which.to_numpy()]
    np.testing.assert_allclose(fit.rss, expected, rtol=1e-9)
    yield f"500 x 20,000 ({x.nbytes / 1e6:.0f} MB)", "forward", 50, harness.seconds(took), extra_memory(job)


def after_the_search():
    hitters = pd.read_csv(harness.HITTERS, index_col=0).dropna()
    fit = search("Salary ~ .", hitters, nvmax=19, method="forward")
    setup = f"""{READ_HITTERS}; hitters <- na.omit(hitters)
        fit <- regsubsets(Salary ~ ., hitters, nvmax = 19, method = "forward")
        predicted <- function(id) {{
          b <- coef(fit, id); model.matrix(Salary ~ ., hitters)[, names(b)] %*% b
        }}"""
    ids = range(1, 20)
    jobs = {
        "coef": (lambda: fit.coef(ids), "coef(fit, 1:19)"),
        "vcov": (lambda: fit.vcov(ids), "lapply(1:19, vcov, object = fit)"),
        "predict": (lambda: [fit.predict(id, hitters) for id in ids], "lapply(1:19, predicted)"),
        "print": (lambda: str(fit), "capture.output(summary(fit))"),
    }
    for name, (job, call) in jobs.items():
        ours, result = harness.best_time(job)
        timing = f"{setup}\ncat(best_time(function() result <<- {call}), '')"
        theirs, *values = harness.run_r(timing + ("" if name == "print" else "\ncat(unlist(result))"))
        if values:
            np.testing.assert_allclose(np.concatenate(result, axis=None), values, rtol=1e-7)
        yield name, harness.seconds(ours), harness.seconds(theirs), f"{theirs / ours:.2f}"


def main():
    warnings.simplefilter("ignore", DependentColumnsWarning)
    job = ["data", "method", "nvmax", "pyleaps"]
    harness.print_table([*job, "leaps", "times faster", "extra memory"], searches())
    harness.print_table([*job, "extra memory"], wide())
    harness.print_table(["all 19 models of Hitters", "pyleaps", "R", "times faster"], after_the_search())


if __name__ == "__main__":
    main()
