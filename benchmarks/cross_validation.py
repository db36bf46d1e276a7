"""Cross-validation beside the loop that R users write, and beside a single fit on many rows."""

import harness  # isort: skip


import numpy as np
import pandas as pd

from pyleaps import RRandom, cv_regsubsets, regsubsets

# As in the lab: every prediction builds the fold's model matrix again.
R_LOOP = """
hitters <- na.omit(read.csv("%s", row.names = 1, stringsAsFactors = TRUE))
error_of <- function(fit, test, size) {
  b <- coef(fit, size)
  mean((test$Salary - model.matrix(Salary ~ ., test)[, names(b)] %%*%% b)^2)
}
job <- function() rowMeans(sapply(1:10, function(fold) {
  fit <- regsubsets(Salary ~ ., hitters[folds != fold, ], nvmax = 19)
  sapply(1:19, function(size) error_of(fit, hitters[folds == fold, ], size))
}))
cat(best_time(job, 2), job())
"""


def lab():
    hitters = pd.read_csv(harness.HITTERS, index_col=0).dropna()
    folds = RRandom(1, sample_kind="Rounding").sample(range(1, 11), len(hitters), replace=True)
    ours, cv = harness.best_time(lambda: cv_regsubsets("Salary ~ .", hitters, 19, folds=folds, n_jobs=1), 5)
    theirs, *errors = harness.run_r(R_LOOP % harness.HITTERS.as_posix(), folds=folds)
    np.testing.assert_allclose(cv.mean, errors, rtol=1e-9)
    yield (
        "Hitters, 10 folds, 19 sizes",
        harness.seconds(ours),
        harness.seconds(theirs),
        f"{theirs / ours:.1f}",
    )


def many_rows():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1_000_000, 30))
    y = x[:, :5].sum(axis=1) + rng.normal(size=len(x))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    for name, data in {"matrix": (x, y), "formula": ("y ~ .", frame)}.items():
        one, _ = harness.best_time(lambda data=data: regsubsets(*data, n_jobs=1), 3)
        ten, _ = harness.best_time(lambda data=data: cv_regsubsets(*data, n_jobs=1), 3)
        yield f"1e6 x 30, {name}", harness.seconds(ten), harness.seconds(one), f"{ten / one:.2f}"


def main():
    harness.print_table(["job", "pyleaps", "R's loop", "times faster"], lab())
    harness.print_table(["job", "ten folds", "one fit", "cost in fits"], many_rows())


if __name__ == "__main__":
    main()
