"""Pictures of a search, drawn from plain tables. matplotlib loads when the first one is drawn."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyleaps.errors import PyleapsError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HIGHER_IS_BETTER = ("adjr2", "r2")
_PANELS = {"rss": "RSS", "adjr2": "Adjusted R²", "cp": "Cp", "bic": "BIC"}
_CURVE, _OPTIMUM, _FAINT = "tab:blue", "tab:red", "0.6"

_MOST_COLUMNS = 150  # past this, columns that no model uses are left out
_LONGEST_NAME = 48
_INCHES_PER_LABEL = 0.18
_LARGEST_INCHES = (30, 12)


def plot_subsets(
    names: Sequence[str], members: ArrayLike, values: ArrayLike, scale: str, ax: Axes | None = None
) -> Axes:
    """R's `plot.regsubsets`: a row per model, best on top and darkest, filled where it holds a column."""
    members, values = np.asarray(members, dtype=bool), np.asarray(values, dtype=float)
    if np.isnan(values).all():
        raise PyleapsError(f'scale: "{scale}" is undefined for every model, as rows are too few. Try "r2".')
    if len(names) > _MOST_COLUMNS:
        used = np.flatnonzero(members.any(axis=0))
        names, members = [names[column] for column in used.tolist()], members[:, used]
    labels = [_shortened(name) for name in names]
    worst_first = np.argsort(-values if scale in _HIGHER_IS_BETTER else values, kind="stable")[::-1]
    grey = np.where(members, _greys(values, scale)[:, None], 1.0)[worst_first]

    if ax is None:
        width = np.clip(1 + _INCHES_PER_LABEL * len(labels), 6.4, _LARGEST_INCHES[0])
        height = np.clip(_INCHES_PER_LABEL * len(values), 3.8, _LARGEST_INCHES[1])
        ax = _new_axes(figsize=(width, height + 0.3 + 0.08 * max(map(len, labels))))
    ax.imshow(grey, cmap="gray", vmin=0, vmax=1, origin="lower", aspect="auto", interpolation="nearest")
    ax.grid(False)
    ax.set_ylabel(scale)
    _label_cells(ax, labels, [_two_digits(value) for value in values[worst_first]])
    return ax


def plot_criteria(
    sizes: ArrayLike,
    criteria: Mapping[str, ArrayLike],
    ax: Axes | Sequence[Axes] | NDArray[Any] | None = None,
) -> NDArray[Any]:
    """RSS, adjusted R², Cp and BIC against size, each optimum marked. `ax` is four Axes, or one to divide."""
    panels = _four_panels(ax)
    sizes = np.asarray(sizes)
    for panel, (name, title) in zip(panels.flat, _PANELS.items(), strict=True):
        _draw_criterion(panel, sizes, np.asarray(criteria[name], dtype=float), name in _HIGHER_IS_BETTER)
        _label_curve(panel, sizes, title)
    return panels


def plot_cv(
    sizes: ArrayLike, mean: ArrayLike, se: ArrayLike, best: int, best_1se: int, ax: Axes | None = None
) -> Axes:
    """Cross-validated error against size, with bars of one standard error and both choices marked."""
    sizes, mean, se = np.asarray(sizes), np.asarray(mean, dtype=float), np.asarray(se, dtype=float)
    ax = _new_axes() if ax is None else ax
    ax.errorbar(
        sizes, mean, se, color=_CURVE, ecolor=_FAINT, marker="o", markersize=4, elinewidth=1, capsize=2
    )
    ax.axhline((mean + se)[sizes == best][0], color=_FAINT, linestyle="--", linewidth=1)
    ax.plot(
        best, mean[sizes == best], "o", color=_OPTIMUM, markersize=8, zorder=3, label=f"lowest: size {best}"
    )
    ring: dict[str, Any] = {"color": _OPTIMUM, "fillstyle": "none", "markersize": 12, "zorder": 3}
    ax.plot(best_1se, mean[sizes == best_1se], "o", label=f"within one SE: size {best_1se}", **ring)
    ax.legend()
    _label_curve(ax, sizes, "Cross-validated MSE")
    return ax


def _new_axes(**options: Any) -> Any:
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained", **options)[1]


def _four_panels(ax: Any) -> NDArray[Any]:
    if ax is None:
        return _new_axes(nrows=2, ncols=2, figsize=(8.5, 6.5))
    panels = np.asarray(ax)
    if panels.size == 1:
        whole = panels.item()
        whole.set_axis_off()
        return np.array([[whole.inset_axes((x, y, 0.4, 0.42)) for x in (0, 0.6)] for y in (0.58, 0)])
    if panels.size != len(_PANELS):
        raise PyleapsError(f"ax: expected four Axes, as from plt.subplots(2, 2), or one; got {panels.size}.")
    return panels


def _greys(values: NDArray[np.float64], scale: str) -> NDArray[np.float64]:
    """R's ten shades, from 0 (black) for the best to 0.9. The two R² scales are shaded by their logarithm."""
    with np.errstate(divide="ignore", invalid="ignore"):
        loss = -np.log(values) if scale in _HIGHER_IS_BETTER else values
    finite = loss[np.isfinite(loss)]
    low, span = (finite.min(), np.ptp(finite)) if finite.size else (0, 0)
    share = np.nan_to_num((loss - low) / (span or 1), nan=1).clip(0, 0.99)
    return np.floor(10 * share) / 10


def _label_cells(ax: Axes, columns: Sequence[str], rows: Sequence[str]) -> None:
    """Label each column and row in type that fits; where even small type does not, label every few."""
    width, height = 72 * np.array([ax.bbox.width, ax.bbox.height]) / ax.figure.dpi
    size, step = _type_that_fits(width / len(columns), smallest=4)
    ticks = range(0, len(columns), step)
    ax.set_xticks(ticks, columns[::step], rotation=90, fontsize=size, parse_math=False, usetex=False)
    size, step = _type_that_fits(height / len(rows), smallest=8)
    ax.set_yticks(range(len(rows))[::-step][::-1], rows[::-step][::-1], fontsize=size)


def _type_that_fits(points: float, smallest: float) -> tuple[float, int]:
    size = min(max(0.85 * points, smallest), 10)
    return size, math.ceil(size / points)


def _shortened(name: str) -> str:
    """Both ends are kept, since a dummy's level stands last."""
    name, half = " ".join(name.splitlines()), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _two_digits(value: float) -> str:
    return f"{float(f'{value:.2g}'):g}"


def _draw_criterion(
    ax: Axes, sizes: NDArray[Any], values: NDArray[np.float64], higher_is_better: bool
) -> None:
    """A line through the best of each size, over dots for the runners-up."""
    if not np.isfinite(values).any():
        ax.text(0.5, 0.5, "undefined", color=_FAINT, ha="center", transform=ax.transAxes)
        ax.set_yticks([])
        return
    ranked = np.lexsort((sizes, -values if higher_is_better else values))
    leaders = ranked[np.unique(sizes[ranked], return_index=True)[1]]
    ax.plot(sizes[leaders], values[leaders], "o-", color=_CURVE, markersize=4)
    if (others := np.setdiff1d(ranked, leaders)).size:
        ax.plot(sizes[others], values[others], ".", color=_FAINT, markersize=4, zorder=1)
    size, value = sizes[ranked[0]], values[ranked[0]]
    if np.isfinite(value):
        ax.plot(size, value, "o", color=_OPTIMUM, markersize=8, label=f"best: size {size}")
    else:
        ax.axvline(size, color=_OPTIMUM, linestyle="--", label=f"exact fit: size {size}")
    # Words alone: a sample marker would pass for a second optimum.
    ax.legend(handlelength=0, markerscale=0, labelcolor=_OPTIMUM, frameon=False)


def _label_curve(ax: Axes, sizes: NDArray[Any], title: str) -> None:
    from matplotlib.ticker import MaxNLocator

    margin = max(0.5, 0.04 * np.ptp(sizes))
    ax.set(xlabel="Model size", ylabel=title, xlim=(sizes.min() - margin, sizes.max() + margin))
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
