"""The exact search on one thread, through `regsubsets(X, y)`, beside leaps and lmSubsets.

lmSubsets 0.5-2 is not packaged for Debian or conda-forge. Its times were recorded once, beside leaps. They
are scaled to this machine by the two rows that leaps is timed on again here.
"""

import harness  # isort: skip

import warnings
from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from problems import PROBLEMS

from pyleaps import DependentColumnsWarning, regsubsets


class Recorded(NamedTuple):
    name: str
    nvmax: int
    lmsubsets: float  # seconds
    rss: float  # summed over the sizes
    leaps: float | None = None  # seconds


RECORDED = [
    Recorded("iid40", 40, 0.30, 210352.844212),
    Recorded("iid50", 50, 6.65, 300090.388022),
    Recorded("iid60", 60, 156, 417699.867730),
    Recorded("ar50", 50, 4.95, 452256.433654),
    Recorded("ar60", 60, 56.9, 509211.106765),
    Recorded("eq50", 50, 1.94, 195062.690980),
    Recorded("ar50", 8, 1.04, 91744.325298, leaps=12.0),
    Recorded("ar100", 8, 10.5, 65713.950496),
    Recorded("diabetes64", 8, 5.17, 10787521.878208, leaps=22.2),
    Recorded("diabetes64", 12, 42.4, 15472240.781250),
    Recorded("boston91", 6, 82.6, 70783.096968),
]
# Squares and products of uncentred measurements, at sizes that leaps finishes in a minute or so.
COLLINEAR = [
    ("boston91", 6),
    ("raw_diabetes64", 7),
    ("wine65", 7),
    ("cancer54", 8),
    ("auto44", 9),
    ("housing54", 8),
]


def ours(name, nvmax, **keywords):
    job = partial(regsubsets, *PROBLEMS[name](), nvmax, n_jobs=1, **keywords)
    return harness.best_time(job, 2)


def beside_leaps(name, nvmax):
    """Both times, once the RSS of every size is seen to agree."""
    x, y = PROBLEMS[name]()
    call = f"regsubsets(x, y, nvmax = {nvmax}, really.big = TRUE)"
    # The RSS that leaps reports drifts in the seventh digit on collinear columns, so R refits its subsets.
    refitted = "apply(s$which, 1, function(held) sum(lm.fit(cbind(1, x)[, held], y)$residuals^2))"
    theirs, *rss = harness.run_r(f"cat(best_time(function() s <<- summary({call})), {refitted})", x=x, y=y)
    took, fit = ours(name, nvmax)
    np.testing.assert_allclose(fit.rss, rss, rtol=1e-10)
    return took, theirs


def main():
    warnings.simplefilter("ignore", DependentColumnsWarning)
    regsubsets(*PROBLEMS["iid50"](), 1)  # loads the compiled search
    scaling = {(row.name, row.nvmax): row.leaps for row in RECORDED if row.leaps}
    times = {job: beside_leaps(*job) for job in [*scaling, *COLLINEAR]}
    harness.print_table(
        ["problem", "nvmax", "pyleaps", "leaps", "times faster"],
        ((*job, *map(harness.seconds, pair), f"{pair[1] / pair[0]:,.0f}") for job, pair in times.items()),
    )

    scale = geometric_mean(times[job][1] / recorded for job, recorded in scaling.items())
    rows, bars = [], []
    for row in RECORDED:
        (took, fit), (ten, _) = ours(row.name, row.nvmax), ours(row.name, row.nvmax, nbest=10)
        np.testing.assert_allclose(fit.rss.sum(), row.rss, rtol=1e-10)
        peer = row.lmsubsets * scale
        bars.append((f"{row.name}, nvmax {row.nvmax}", took, peer))
        rows.append(
            (*row[:2], *map(harness.seconds, (took, peer)), f"{peer / took:,.0f}", f"{ten / took:.1f}")
        )
    header = ["problem", "nvmax", "pyleaps", "lmSubsets (scaled)", "times faster", "cost of nbest=10"]
    harness.print_table(header, rows)
    mean = geometric_mean(peer / took for _, took, peer in bars)
    print(f"\nGeometric mean: {mean:,.0f} times. This machine takes {scale:.2f} of the recorded time.")
    draw(bars, harness.ROOT / "docs" / "images" / "speed.png")


def draw(bars, path):
    from matplotlib.figure import Figure

    labels, took, peer = map(np.array, zip(*bars[::-1], strict=True))
    figure = Figure(figsize=(7.5, 4.4), layout="constrained")
    ax = figure.subplots()
    ax.hlines(labels, took, peer, color="0.8", zorder=1)
    ax.scatter(took, labels, color="#0b6aa2", label="pyleaps")
    ax.scatter(peer, labels, color="#c8651b", marker="s", label="lmSubsets, scaled from a recorded run")
    for row, (ours, theirs) in enumerate(zip(took, peer, strict=True)):
        ax.annotate(f"{theirs / ours:,.0f}x", (np.sqrt(ours * theirs), row + 0.08), ha="center", size=9)
    ax.set(xscale="log", xlabel="time for the exact search, on one thread")
    ax.xaxis.set_major_formatter(lambda value, _: harness.seconds(value))
    ax.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path, dpi=120)


if __name__ == "__main__":
    main()
