"""Streamed rows beside the same rows in memory, and beside R's biglm with leaps, on one thread.

R needs the package biglm, and the largest frame needs 7 GB. The clock stops while a chunk is made.
"""

import harness  # isort: skip

import time

import numpy as np
import pandas as pd

from pyleaps import regsubsets

CHUNK_ROWS, COLUMNS = 100_000, 20
NAMES = [*(f"x{column}" for column in range(1, COLUMNS + 1)), "y"]
BIGLM = f"""
    suppressMessages(library(biglm))
    d <- setNames(data.frame(rows), c({", ".join(map(repr, NAMES))}))
    chunks <- lapply(seq(0, nrow(d) - 1, {CHUNK_ROWS}), function(start) d[start + 1:{CHUNK_ROWS}, ])
    search <- function() {{
      fit <- biglm(y ~ {" + ".join(NAMES[:-1])}, chunks[[1]])
      for (chunk in chunks[-1]) fit <- update(fit, chunk)
      s <<- summary(regsubsets(fit, nvmax = 9))  # for a biglm, nvmax counts the intercept
    }}
    cat(best_time(search, 3), s$rss)"""


def chunk(number):
    """Each column is correlated with the one before it, and the first ten matter."""
    rng = np.random.default_rng(number)
    values = rng.standard_normal((COLUMNS + 1, CHUNK_ROWS))
    values[1:-1] += 0.5 * values[:-2]
    values[-1] += np.linspace(0.1, 1, 10) @ values[:10]
    return pd.DataFrame(values.T, columns=NAMES, copy=False)


def search(data):
    return regsubsets("y ~ .", data, n_jobs=1, progress=False)


def row(source, n_rows, took, peak=""):
    return source, f"{n_rows:,}", harness.seconds(took), f"{n_rows / took / 1e6:.3g}", peak


def beside_memory_and_r(n_chunks=20):
    chunks = [chunk(number) for number in range(n_chunks)]
    frame = pd.concat(chunks, ignore_index=True)
    search(chunks[0])  # loads what loads on first use
    theirs, *rss = harness.run_r(BIGLM, rows=frame.to_numpy())
    yield row("R: biglm, then leaps", len(frame), theirs)
    for source, job in ("one frame", lambda: search(frame)), ("an iterator", lambda: search(iter(chunks))):
        took, fit = harness.best_time(job, 3)
        np.testing.assert_allclose(fit.rss, rss, rtol=1e-9)
        yield row(source, len(frame), took)


def from_one_frame(n_chunks=200):
    frame = pd.concat(map(chunk, range(n_chunks)), ignore_index=True)
    search(chunk(0))
    took, fit = harness.best_time(lambda: search(frame))
    return row("one frame", fit.nobs, took)


def from_a_generator(n_chunks=200):
    """Run in a new process, for its peak memory. The check is by cross-products that the generator sums."""
    products, making = np.zeros((COLUMNS + 2, COLUMNS + 2)), 0.0

    def chunks():
        nonlocal products, making
        for number in range(n_chunks):
            start = time.perf_counter()
            frame = chunk(number)
            with_ones = np.vstack([np.ones(CHUNK_ROWS), frame.to_numpy().T])
            products += with_ones @ with_ones.T
            making += time.perf_counter() - start
            yield frame

    search(chunk(0))
    start = time.perf_counter()
    fit = search(chunks())
    took = time.perf_counter() - start - making
    for holds, rss in zip(fit.which.to_numpy(), fit.rss, strict=True):
        held = np.flatnonzero(holds)
        explained = products[-1, held] @ np.linalg.solve(products[np.ix_(held, held)], products[-1, held])
        np.testing.assert_allclose(rss, products[-1, -1] - explained, rtol=1e-9)
    return row("a generator", fit.nobs, took, f"{harness.peak_megabytes():.0f} MB")


def rows():
    yield from beside_memory_and_r()
    yield from map(harness.in_new_process, (from_one_frame, from_a_generator))


def main():
    harness.print_table(
        [f"{COLUMNS} columns from", "rows", "time", "million rows a second", "peak memory"], rows()
    )


if __name__ == "__main__":
    main()
