import json
from itertools import pairwise
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

from pyleaps.errors import PyleapsError
from pyleaps.result.plots import plot_criteria, plot_cv, plot_subsets

LAB = json.loads((Path(__file__).parents[2] / "reference_outputs/islr_lab.json").read_text())
HITTERS = LAB["searches"]["exhaustive"]
SIZES = np.arange(1, 20)


@pytest.fixture(autouse=True)
def leaves_matplotlib_as_it_was():
    pyplot.switch_backend("agg")
    before = dict(matplotlib.rcParams)
    yield
    pyplot.close("all")
    assert dict(matplotlib.rcParams) == before


def texts(labels):
    return [label.get_text() for label in labels]


def marks(ax):
    return {label: line.get_xdata()[0] for line, label in zip(*ax.get_legend_handles_labels(), strict=True)}


# Read off R's pictures of Hitters, from the top: the first labels, and each row's grey in tenths.
@pytest.mark.parametrize(
    ("scale", "criterion", "top_labels", "greys"),
    [
        ("bic", "bic", "-150 -150 -150 -150 -140", "0000001122334567899"),
        ("Cp", "cp", "5 5.9 6.2 7.3 7.4", "0000000000011112349"),
        ("adjr2", "adjr2", "0.52 0.52 0.52 0.52 0.52", "0000000000000112349"),
        ("r2", "rsq", "0.55 0.55 0.55 0.55 0.55", "0000000000001122349"),
    ],
)
def test_orders_and_shades_models_as_r_does(scale, criterion, top_labels, greys):
    ax = plot_subsets(["(Intercept)", *"abcdefghijklmnopqrs"], np.tri(19, 20, 1), HITTERS[criterion], scale)
    from_top = ax.images[0].get_array()[::-1]
    assert "".join(str(round(10 * grey)) for grey in from_top[:, 0]) == greys
    assert (from_top[0] < 1).sum() - 1 == {"bic": 6, "Cp": 10, "adjr2": 11, "r2": 19}[scale]
    assert texts(ax.get_yticklabels())[:-6:-1] == top_labels.split()
    assert ax.get_ylabel() == scale


@pytest.mark.parametrize("own_axes", [True, False])
def test_labels_do_not_overlap_in_a_large_picture(own_axes):
    rng = np.random.default_rng(0)
    names = [f"household income in the year before survey wave {column}" for column in range(60)]
    given = None if own_axes else pyplot.subplots()[1]
    ax = plot_subsets(names, rng.random((150, 60)) < 0.3, rng.normal(size=150), "bic", given)
    ax.figure.draw_without_rendering()
    assert own_axes or ax is given
    assert len(set(texts(ax.get_xticklabels()))) == 60
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in pairwise(labels))


def test_dollars_stay_text():
    names = [r"$\nosuch$", "cost$:price$^"]
    ax = plot_subsets(names, [[True, False]], [1.0], "bic")
    ax.figure.draw_without_rendering()
    assert texts(ax.get_xticklabels()) == names


def test_a_very_wide_picture_shows_the_columns_in_use():
    ax = plot_subsets([f"x{column}" for column in range(2000)], np.tri(2, 2000, 1), [2.0, 1.0], "bic")
    assert texts(ax.get_xticklabels()) == ["x0", "x1", "x2"]


def test_an_exact_fit_is_best_and_an_undefined_value_worst():
    ax = plot_subsets(["a"], np.ones((4, 1)), [3, -np.inf, np.nan, 1], "bic")
    assert texts(ax.get_yticklabels()) == ["nan", "3", "1", "-inf"]
    assert ax.images[0].get_array()[:, 0].tolist() == [0.9, 0.9, 0, 0]
    with pytest.raises(PyleapsError, match='"Cp" is undefined'):
        plot_subsets(["a"], [[True]], [np.nan], "Cp")


@pytest.mark.parametrize("grid", [None, (1, 1), (1, 4), (2, 2)])
def test_marks_each_optimum(grid):
    panels = plot_criteria(SIZES, HITTERS, grid and pyplot.subplots(*grid)[1])
    assert [marks(panel) for panel in panels.flat] == [{f"best: size {k}": k} for k in (19, 11, 10, 6)]
    assert len(pyplot.get_fignums()) == 1


def test_criteria_with_runners_up_and_undefined_values():
    criteria = {
        "rss": [5, 6, 0, 1],
        "adjr2": [0.5, 0.4, 1, 0.9],
        "cp": [np.nan] * 4,
        "bic": [2, 3, -np.inf, 1],
    }
    rss, adjr2, cp, bic = plot_criteria([1, 1, 2, 2], criteria).flat
    assert rss.lines[0].get_ydata().tolist() == [5, 0]
    assert adjr2.lines[0].get_ydata().tolist() == [0.5, 1]
    assert texts(cp.texts) == ["undefined"]
    assert marks(bic) == {"exact fit: size 2": 2}
    with pytest.raises(PyleapsError, match="four Axes"):
        plot_criteria([1, 1, 2, 2], criteria, pyplot.subplots(3)[1])


def test_cv_marks_both_choices():
    ax = plot_cv([2, 3, 4], [9, 5, 4], [1, 1, 2], best=4, best_1se=3)
    assert marks(ax) == {"lowest: size 4": 4, "within one SE: size 3": 3}
    assert [bar[:, 1].tolist() for bar in ax.collections[0].get_segments()] == [[8, 10], [4, 6], [2, 6]]
