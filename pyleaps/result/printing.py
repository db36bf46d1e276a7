"""A search's summary as R prints it, and as an HTML table for notebooks."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from unicodedata import category, east_asian_width

import numpy as np
from numpy.typing import NDArray

_LINE_WIDTH = 80
_UNPROVEN = "?"
_METHOD_TITLES = {"seqrep": "'sequential replacement'"}
_CRITERION_TITLES = {"rss": "RSS", "rsq": "R²", "adjr2": "Adj. R²", "cp": "Cp", "aic": "AIC", "bic": "BIC"}

# Colours are the page's own or translucent, so that the table suits light and dark themes alike.
_STYLE = """<style>
.pyleaps p {margin: .4em 0}
.pyleaps .scroll {overflow: auto; max-height: 48em}
.pyleaps table {border-collapse: collapse; table-layout: auto; margin: 0; color: inherit}
.pyleaps table th, .pyleaps table td {padding: .2em .5em; text-align: right; white-space: nowrap;
  max-width: none; font-variant-numeric: tabular-nums; border: 0; border-bottom: 1px solid #8884}
.pyleaps table thead th {vertical-align: bottom}
.pyleaps table .name, .pyleaps table .in {padding: .2em; text-align: center}
.pyleaps .name span {writing-mode: vertical-rl; transform: rotate(180deg); font-weight: normal}
.pyleaps table .in {background: #3987e566}
</style>"""


@dataclass(frozen=True)
class Report:
    """What a summary shows. Columns are in display order, without the intercept; rows are models."""

    call: str | None
    names: Sequence[str]
    forced_in: Sequence[bool] | NDArray[np.bool_]
    forced_out: Sequence[bool] | NDArray[np.bool_]
    intercept: bool
    nbest: int
    nvmax: int
    method: str
    sizes: Sequence[int] | NDArray[np.integer]
    members: NDArray[np.bool_]
    criteria: Mapping[str, NDArray[np.float64]]
    gaps: NDArray[np.float64] | None  # None for a stepwise search; 0 where a model is proven best
    n_missing: int
    heading: str | None = None  # replaces "1 subsets of each size up to 8"
    unit: str = "Variables"
    ids: Sequence[int] | NDArray[np.integer] | None = None  # where they are not 1, 2, ...


def row_labels(sizes: Iterable[int]) -> list[str]:
    """R's labels for the rows of `outmat`: the size, then the rank within that size."""
    ranks: Counter[int] = Counter()
    labels = []
    for size in sizes:
        ranks[size] += 1
        labels.append(f"{size}  ( {ranks[size]} )")
    return labels


def summary_text(report: Report) -> str:
    """R's printed summary, followed by notes on unproven models and dropped rows."""
    names = [_printable(name) for name in report.names]
    flags = np.column_stack([report.forced_in, report.forced_out])
    labels = row_labels(report.sizes)
    unproven = _unproven(report)
    marked = [f"{label} {_UNPROVEN}" if row in unproven else label for row, label in enumerate(labels)]
    lines = [
        "Subset selection object",
        *([f"Call: {report.call}"] if report.call else []),
        f"{len(names)} {report.unit} " + (" (and intercept)" if report.intercept else ""),
        *_matrix_lines(names, ["Forced in", "Forced out"], flags, ("FALSE", "TRUE"), right=True),
        _heading(report),
        f"Selection Algorithm: {_METHOD_TITLES.get(report.method, report.method)}",
        *_matrix_lines(marked, names, report.members, ('" "', '"*"'), right=False),
    ]
    if unproven:
        lines.append(f"{_UNPROVEN} Not proven best. RSS above the best by at most:")
        width = max(map(len, labels))
        lines += [f"  {labels[row]:{width}} {_percent(gap)}" for row, gap in unproven.items()]
    if report.n_missing:
        lines.append(f"({_dropped(report.n_missing)})")
    return "\n".join(lines)


def summary_html(report: Report) -> str:
    """One table with each model's id, size, criteria and members."""
    unproven = _unproven(report)
    ids = range(1, len(report.sizes) + 1) if report.ids is None else report.ids
    columns = {"size": [str(size) for size in report.sizes]}
    for name, values in report.criteria.items():
        columns[_CRITERION_TITLES.get(name, name)] = _rounded(values)
    if unproven:
        columns["gap"] = [_percent(unproven[row]) if row in unproven else "proven" for row in range(len(ids))]

    header = "".join(f"<th>{escape(title)}</th>" for title in ["id", *columns])
    header += "".join(f'<th class="name"><span>{escape(name)}</span></th>' for name in report.names)
    stars = _cell_rows(report.members, [("<td></td>", '<td class="in">*</td>')] * len(report.names))
    body = "\n".join(
        f"<tr><th>{id_}</th><td>{'</td><td>'.join(cells)}</td>{row}</tr>"
        for id_, row, *cells in zip(ids, stars, *columns.values(), strict=True)
    )
    call = f"<p><code>{escape(report.call)}</code></p>" if report.call else ""
    return (
        f'<div class="pyleaps">{_STYLE}{call}<p>{escape(" ".join(_notes(report)))}</p>'
        f'<div class="scroll"><table><thead><tr>{header}</tr></thead>\n'
        f"<tbody>{body}</tbody></table></div></div>"
    )


def _notes(report: Report) -> Iterator[str]:
    yield f"{len(report.names)} {report.unit.lower()} {'and an' if report.intercept else 'and no'} intercept;"
    yield f"{report.method} search; {_heading(report)}."
    for title, flags in [("Forced in", report.forced_in), ("Forced out", report.forced_out)]:
        if forced := [name for name, flag in zip(report.names, flags, strict=True) if flag]:
            yield f"{title}: {', '.join(forced)}."
    if report.n_missing:
        yield f"{_dropped(report.n_missing)}."
    if _unproven(report):
        yield "Not proven best: a model with a gap, whose RSS is at most that far above the best."


def _heading(report: Report) -> str:
    return report.heading or f"{report.nbest} subsets of each size up to {report.nvmax}"


def _dropped(count: int) -> str:
    return f"{count} {'row' if count == 1 else 'rows'} dropped for missing values"


def _unproven(report: Report) -> dict[int, float]:
    if report.gaps is None:
        return {}
    return {row: gap for row, gap in enumerate(report.gaps) if gap != 0}


def _percent(gap: float) -> str:
    """A gap as a percentage, rounded up so that it stays a bound."""
    return f"{math.ceil(round(gap * 1e4, 9)) / 100 or 0.01:.2f}%" if gap < 1e6 else "no bound"


def _rounded(values: NDArray[np.float64]) -> list[str]:
    """Values with the same decimals: enough for four digits of a typical one."""
    magnitudes = np.abs(values[np.isfinite(values) & (values != 0)])
    exponent = math.floor(np.log10(np.median(magnitudes))) if magnitudes.size else 0
    form = f".{max(3 - exponent, 0)}f" if -4 < exponent < 12 else ".3e"
    return [format(value, form) for value in values.tolist()]


def _matrix_lines(
    labels: Sequence[str], names: Sequence[str], cells: NDArray[np.bool_], words: tuple[str, str], right: bool
) -> Iterator[str]:
    """A boolean matrix, shown as `words`, in R's layout: blocks of the columns that fit on a line."""
    margin = max(map(_width, labels), default=0)
    labels = [_pad(label, margin) for label in labels]
    widths = [max(_width(name), len(words[0])) for name in names]
    for block in _blocks(widths, _LINE_WIDTH - margin):
        padded = [
            [" " + _pad(text, width, right) for text in (*words, name)]
            for name, width in zip(names[block], widths[block], strict=True)
        ]
        yield " " * margin + "".join(name for _, _, name in padded)
        yield from map(str.__add__, labels, _cell_rows(cells[:, block], padded))


def _cell_rows(cells: NDArray[np.bool_], choices: Sequence[Sequence[str]]) -> Iterator[str]:
    """Each row as one string: a column gives its first choice where False, its second where True."""
    texts = np.array(choices, dtype=object)
    return map("".join, np.where(cells, texts[:, 1], texts[:, 0]).tolist())


def _blocks(widths: Sequence[int], room: int) -> Iterator[slice]:
    start, used = 0, 0
    for position, width in enumerate(widths):
        if position > start and used + 1 + width >= room:
            yield slice(start, position)
            start, used = position, 0
        used += 1 + width
    yield slice(start, len(widths))


def _pad(text: str, width: int, right: bool = False) -> str:
    padding = " " * (width - _width(text))
    return padding + text if right else text + padding


def _width(text: str) -> int:
    """Terminal cells: two for an East Asian character, none for a combining one."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (east_asian_width(char) in "WF") for char in text if category(char) not in ("Mn", "Me", "Cf")
    )


def _printable(name: str) -> str:
    """A name with backslashes and control characters escaped, as R prints it."""
    if name.isprintable() and "\\" not in name:
        return name
    return "".join(repr(char)[1:-1] if char == "\\" or category(char) == "Cc" else char for char in name)
