"""What the columns of a text file hold: numbers, logical values, dates or text.

Each column's kind is settled on the first rows, so that every chunk of a file is read alike. A column that
turns out not to be of its kind stays text: if a search uses it, the search names the stray value.
"""

import re
from collections.abc import Collection, Sequence
from unicodedata import normalize

import pandas as pd

from pyleaps.errors import PyleapsError
from pyleaps.text_numbers import MISSING, decimal_marks, is_ambiguous, read_number

_LOGICAL = dict.fromkeys(["T", "TRUE", "True", "true"], True) | dict.fromkeys(
    ["F", "FALSE", "False", "false"], False
)
_USUAL_MARK = {";": ","}
_YEAR_FIRST = re.compile(r"\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:.*)?")


def tidy(text: str) -> str:
    """Text as it looks: without padding, and with one spelling of each accent and space."""
    return normalize("NFC", text.strip()).replace("\N{NO-BREAK SPACE}", " ")


def column_kinds(
    names: Sequence[str], columns: Sequence[Collection[str]], separator: str, decimal: str | None
) -> list[str]:
    """Each column's decimal mark if it holds numbers, and else "logical", "date" or "text"."""
    distinct = [dict.fromkeys(map(str.strip, texts)) for texts in columns]
    marks = [decimal_marks(texts) for texts in distinct]
    described = list(zip(names, distinct, marks, strict=True))
    if decimal is None:
        shown = {fitting[0] for fitting in marks if len(fitting) == 1}
        for name, texts, fitting in described:
            if len(fitting) == 2:
                _refuse_doubt(name, texts, shown, separator)
        decimal = shown.pop() if len(shown) == 1 else _USUAL_MARK.get(separator, ".")
    return [
        decimal if decimal in fitting else fitting[0] if fitting else _kind_of_words(name, texts)
        for name, texts, fitting in described
    ]


def read_column(name: str, texts: pd.Series, kind: str) -> pd.Series:
    """A column of text as values of its kind."""
    codes, found = pd.factorize(texts, use_na_sentinel=False)
    distinct = [tidy(str(text)) if pd.notna(text) else "" for text in found.tolist()]
    return _values(name, distinct, kind).take(codes).set_axis(texts.index)


def _values(name: str, texts: list[str], kind: str) -> pd.Series:
    words = pd.Series([None if text in MISSING else text for text in texts], dtype="string")
    if kind == "logical":
        values = words.map(_LOGICAL).astype("boolean")
    elif kind == "date":
        values = pd.to_datetime(words, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)
    elif kind == "text":
        return words
    else:
        numbers = [read_number(text, kind) for text in texts]
        if None not in numbers:
            return pd.Series(numbers, dtype=float)
        _refuse_other_mark(name, texts, kind)
        return words
    return values if values.count() == words.count() else words


def _refuse_doubt(name: str, texts: Collection[str], shown: set[str], separator: str) -> None:
    """A column such as "1,234" does not show its decimal mark; `shown` are the marks of those that do."""
    text = next(filter(is_ambiguous, texts), None)
    if text is None:
        return
    if "," in text:
        in_doubt = len(shown) != 1
    elif separator == ";":  # where points often group: "3.449" beside "293" is hardly a fraction
        in_doubt = len(shown) != 1 or (shown == {"."} and any(map(str.isdigit, texts)))
    else:
        in_doubt = len(shown) == 2
    if in_doubt:
        raise PyleapsError(
            f'in column "{name}", "{text}" could be {read_number(text, "."):g} or '
            f'{read_number(text, ","):g}. Name the decimal mark with --decimal "." or --decimal ",".'
        )


def _kind_of_words(name: str, texts: Collection[str]) -> str:
    _refuse_other_mark(name, texts, ".")
    words = [text for text in texts if text not in MISSING]
    if all(word in _LOGICAL for word in words):
        return "logical"
    return "date" if all(map(_YEAR_FIRST.fullmatch, words)) else "text"


def _refuse_other_mark(name: str, texts: Collection[str], mark: str) -> None:
    """Numbers with both marks would otherwise pass for the levels of a factor."""
    if all(decimal_marks([text]) for text in texts):
        odd = next(text for text in texts if read_number(text, mark) is None)
        raise PyleapsError(
            f'in column "{name}", "{odd}" does not have the decimal mark "{mark}", as others do. '
            "Write them all with one mark."
        )
