"""Large searches, constrained searches and `select`, on one thread, each in a process of its own."""

import harness  # isort: skip

import warnings
from functools import partial

import numpy as np
import pandas as pd
from problems import PROBLEMS, boston

from pyleaps import DependentColumnsWarning, regsubsets, select

TIME_LIMIT = 180


def boston_frame():
    x, y = boston()
    return "medv ~ .^2", pd.DataFrame(x).add_prefix("x").assign(medv=y)


# The sums of RSS and the best sizes come from an independent implementation, where there is one.
JOBS = [
    ("iid80", regsubsets, {"nvmax": None}, {"rss": 742213.024335}),
    ("sparse100", regsubsets, {"nvmax": 15}, {"rss": 34221.138784}),
    ("boston91", regsubsets, {"nvmax": 8}, {"rss": 85370.334082}),
    ("ar200", regsubsets, {"nvmax": 15}, {}),
    ("wide2000", regsubsets, {"nvmax": 3}, {}),
    ("diabetes64", regsubsets, {"nvmax": 20}, {}),
    ("diabetes64", regsubsets, {"nvmax": None}, {}),
    ("iid100", regsubsets, {"nvmax": None}, {}),
    ("diabetes64", select, {}, {"size": 7}),
    ("ar100", select, {}, {"size": 11}),
    ("ar200", select, {}, {"size": 11}),
    ("boston", regsubsets, {"nvmax": 12, "hierarchy": True}, {}),
    ("factors30", regsubsets, {"nvmax": None, "groups": np.arange(90) // 3}, {}),
]


def run(name, verb, keywords, expected):
    warnings.simplefilter("ignore", DependentColumnsWarning)
    data = boston_frame() if name == "boston" else PROBLEMS[name]()
    regsubsets(*PROBLEMS["iid50"](), 1)  # loads the compiled search
    before = harness.peak_megabytes()
    job = partial(verb, *data, **keywords, n_jobs=1, time_limit=TIME_LIMIT, progress=False)
    took, fit = harness.best_time(job)
    memory = harness.peak_megabytes() - before
    for member, total in expected.items():
        np.testing.assert_allclose(getattr(fit, member).sum(), total, rtol=1e-10)
    np.testing.assert_allclose(fit.rss.iloc[-1], fit.refit(len(fit.rss)).ssr, rtol=1e-8)

    asked = ", ".join(key if key == "groups" else f"{key}={value}" for key, value in keywords.items())
    proven = "all" if fit.optimal.all() else f"{fit.optimal.sum()} sizes; largest gap {fit.gap.max():.1%}"
    return name, f"`{verb.__name__}({asked})`", harness.seconds(took), proven, f"{memory:.0f} MB"


def main():
    rows = (harness.in_new_process(run, *job) for job in JOBS)
    harness.print_table(["problem", "call", "time", "proven", "extra memory"], rows)


if __name__ == "__main__":
    main()
