"""`model_matrix` beside R's `model.matrix`, on one thread."""

import harness  # isort: skip

from functools import partial

import numpy as np
import pandas as pd

from pyleaps import model_matrix

REGIONS = ["north", "south", "east", "west", "centre"]
FRAME_IN_R = f"""
    regions <- c({", ".join(map(repr, REGIONS))})
    d <- data.frame(x); names(d) <- c("y", paste0("x", seq_len(ncol(x) - 1)))
    d$from <- regions[codes[, 1] + 1]; d$to <- regions[codes[, 2] + 1]"""


def beside_r(name, formula, data, setup, **arrays):
    """Both matrices must give the same products with one irregular weighting of the rows."""
    job = partial(model_matrix, formula, data)
    job()  # loads what loads on first use
    ours, matrix = harness.best_time(job, 3)
    theirs, *expected = harness.run_r(
        f"""library(splines); {setup}
        cat(best_time(function() m <<- model.matrix({formula}, d), 3), sin(seq_len(nrow(m))) %*% m)""",
        **arrays,
    )
    found = np.sin(np.arange(1, len(matrix) + 1)) @ matrix.to_numpy()
    np.testing.assert_allclose(found, expected, rtol=1e-8, atol=1e-8)
    times = map(harness.seconds, (ours, theirs))
    return name, f"`{formula}`", matrix.shape[1], *times, f"{theirs / ours:.1f}"


def rows(n=1_000_000):
    read = f'd <- read.csv("{harness.HITTERS.as_posix()}", row.names = 1)'
    yield beside_r("Hitters", "Salary ~ .", pd.read_csv(harness.HITTERS, index_col=0), read)

    rng = np.random.default_rng(0)
    arrays = {"x": rng.standard_normal((n, 31)), "codes": rng.integers(len(REGIONS), size=(n, 2))}
    data = pd.DataFrame(arrays["x"], columns=["y", *(f"x{column}" for column in range(1, 31))])
    data["from"], data["to"] = np.array(REGIONS)[arrays["codes"].T]
    for formula in "y ~ .", "y ~ from * to + x1:from", "y ~ poly(x1, 4) + ns(x2, df = 5) + cut(x3, 4) + to":
        yield beside_r("1e6 rows, text", formula, data, FRAME_IN_R, **arrays)

    stores = pd.DataFrame({"y": data["y"], "x1": data["x1"], "store": rng.integers(100, 200, n).astype(str)})
    setup = "d <- data.frame(y, x1, store = sprintf('%d', store))"
    yield beside_r(
        "1e6 rows, 100 levels", "y ~ .", stores, setup, **{c: stores[c].to_numpy(float) for c in stores}
    )

    objects = data.astype({"from": object, "to": object})
    yield beside_r("1e6 rows, text as Python objects", "y ~ .", objects, FRAME_IN_R, **arrays)
    factors = data.astype({"from": "category", "to": "category"})
    as_factors = f"{FRAME_IN_R}; d$from <- factor(d$from); d$to <- factor(d$to)"
    yield beside_r("1e6 rows, factors", "y ~ .", factors, as_factors, **arrays)


def main():
    harness.print_table(["data", "formula", "columns", "pyleaps", "R", "times faster"], rows())


if __name__ == "__main__":
    main()
