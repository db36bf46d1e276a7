"""The one rule for reading text as numbers.

A number may be padded, signed, in exponent form, grouped in thousands, or as a spreadsheet shows it: "$5",
"12%", "(3.50)". Its decimal mark is a point or a comma, and the other of the two may group. So "1.5", "0,125"
and "1,234,567" can be read in one way only, while "1,234" needs the mark to be known.
"""

import re
from collections.abc import Collection, Sequence

DECIMAL_MARKS = (".", ",")

# Missing in a column of any kind.
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NULL", "null", "\\N", ".", "?"]
)
# Missing only among numbers, in any letter case: "None", "Na" and "-" can be the levels of a factor.
_MISSING_NUMBER = frozenset(
    [*map(str.casefold, MISSING), "none", "missing", "n.a.", "..", "-", "--", "\N{EN DASH}", "\N{EM DASH}"]
)

_MINUS = "\N{MINUS SIGN}"
_CURRENCIES = "$€£¥₹"
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_SPACERS = _SPACES + "'\N{RIGHT SINGLE QUOTATION MARK}"


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping}{_SPACERS}]\d{{3}})+|\d+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?"
    sign, currency = f"[-+{_MINUS}]", f"(?:[{_CURRENCIES}][{_SPACES}]*)"
    amount = f"{digits}(?:[{_SPACES}]?[%{_CURRENCIES}])?"
    forms = [
        f"{sign}?{currency}?{amount}",
        f"{currency}{sign}{digits}",
        rf"{currency}?\({currency}?{amount}\)",
        f"{sign}?inf(?:inity)?",
    ]
    return re.compile("|".join(forms), re.ASCII | re.IGNORECASE)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PLAIN = {
    ".": str.maketrans(_MINUS + "(", "--", ",)%" + _SPACERS + _CURRENCIES),
    ",": str.maketrans(_MINUS + "(,", "--.", ".)%" + _SPACERS + _CURRENCIES),
}


def read_number(text: str, decimal: str) -> float | None:
    """The value of `text` under a decimal mark: NaN if it spells a missing value, None if it is no number."""
    text = text.strip()
    if _NUMBER[decimal].fullmatch(text):
        return float(text.translate(_TO_PLAIN[decimal])) / (100 if "%" in text else 1)
    return float("nan") if _spells_missing(text) else None


def decimal_marks(texts: Collection[str]) -> list[str]:
    """The decimal marks under which every text is a number or a missing value."""
    return [mark for mark in DECIMAL_MARKS if all(read_number(text, mark) is not None for text in texts)]


def is_ambiguous(text: str) -> bool:
    """Whether `text` is one number with a decimal point and another with a decimal comma."""
    return _is_number(text) and len({read_number(text, mark) for mark in DECIMAL_MARKS} - {None}) == 2


def stray_values(distinct_texts: Sequence[str], counts: Sequence[int] | None = None) -> list[str]:
    """The few non-numbers in a text column that is otherwise numbers; empty for any other column.

    `counts`, the rows that hold each text, tell a slip in a column of few values ("4", "6", "8" and once
    "6x") from the levels of a factor ("0", "1", "2" and often "3+").
    """
    others = [position for position, text in enumerate(distinct_texts) if not _is_number(text)]
    words = [position for position in others if not _spells_missing(distinct_texts[position])]
    n_numbers = len(distinct_texts) - len(others)
    few = n_numbers >= 5 * len(words)
    rare = counts is not None and 20 * sum(counts[position] for position in words) <= sum(counts)
    if n_numbers < 2 or not (few or rare):
        return []
    return [distinct_texts[position] for position in words or others]


def _is_number(text: str) -> bool:
    text = text.strip()
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def _spells_missing(text: str) -> bool:
    return text.strip().casefold() in _MISSING_NUMBER
