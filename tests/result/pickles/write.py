"""Store the current format's pickle. Run it once per format; never overwrite an older one."""

import pickle
from pathlib import Path

import pandas as pd

from pyleaps import cv_regsubsets, regsubsets
from pyleaps.result.outcome import STATE_VERSION

HERE = Path(__file__).parent
FORMULA = "log(Salary) ~ poly(Years, 2) + ns(Hits, 3) + League * scale(Walks) + offset(Errors / 100)"


def results():
    hitters = pd.read_csv(HERE.parents[2] / "data" / "Hitters.csv", index_col=0)[:80]
    fit = regsubsets(FORMULA, hitters, nbest=2, weights="AtBat", whole_terms=True, force_in="League")
    x = hitters[["Hits", "Walks", "Years"]]
    return {
        "formula": fit,
        "summary": fit.summary(all_best=False, df=50),
        "matrix": regsubsets(x, hitters.Salary),
        "cv": cv_regsubsets(x, hitters.Salary, folds=[1, 2] * 40),
    }


if __name__ == "__main__":
    with (HERE / f"format-{STATE_VERSION}.pickle").open("xb") as file:
        pickle.dump(results(), file, protocol=4)
