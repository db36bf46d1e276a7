"""Choose a model for baseball salaries by criterion, by a validation set and by cross-validation.

Run `python examples/lab.py [FOLDER]`. The pictures go to FOLDER, by default the current one.
docs/lab.md explains each step.
"""

import sys
from pathlib import Path

import pandas as pd
from matplotlib import pyplot

from pyleaps import RRandom, cv_regsubsets, regsubsets

HITTERS = Path(__file__).parent.parent / "data" / "Hitters.csv"


def main(folder):
    def save(name):
        pyplot.savefig(Path(folder, f"hitters-{name}.png"), dpi=110)
        pyplot.close()

    hitters = pd.read_csv(HITTERS, index_col=0).dropna()

    fit = regsubsets("Salary ~ .", hitters, nvmax=19)
    for criterion in ("adjr2", "cp", "bic"):
        print(f"{criterion} chooses size {fit.best(criterion)}")
    fit.plot_criteria()
    save("criteria")
    fit.plot("bic")
    save("bic")

    for method in ("exhaustive", "forward", "backward"):
        seven = regsubsets("Salary ~ .", hitters, method=method).coef(7)
        print(f"Size 7, {method}:", *seven.index[1:])

    train = RRandom(1, sample_kind="Rounding").sample([True, False], len(hitters), replace=True)
    errors = regsubsets("Salary ~ .", hitters[train], nvmax=19).mse(hitters[~train])
    print(f"The validation set chooses size {errors.idxmin()}")

    folds = RRandom(1, sample_kind="Rounding").sample(range(1, 11), len(hitters), replace=True)
    cv = cv_regsubsets("Salary ~ .", hitters, nvmax=19, folds=folds)
    print(f"Cross-validation chooses size {cv.best}")
    print(cv.fit.coef(cv.best_id).to_string())
    cv.plot()
    save("cv")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else ".")
