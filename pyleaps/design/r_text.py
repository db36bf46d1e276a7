"""How R spells numbers, names and strings, and how it sorts text."""

import math
import re
import unicodedata

NAME = r"(?:[^\W\d_]|\.(?![0-9]))[\w.]*"
RESERVED = frozenset({
    "if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL",
    "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_",
})  # fmt: skip
ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\\": "\\"}

_is_plain_name = re.compile(NAME).fullmatch
_is_round_number = re.compile(r"-?[1-9]([0-9]{0,9}00000|(\.[0-9]+)?e\+[01][0-9])").fullmatch
_ESCAPED = str.maketrans({character: "\\" + letter for letter, character in ESCAPES.items()})
_PUNCTUATION = "\t\n _-\u2013\u2014,;:!?.'\u2019\"()[]{}@*/\\&#%`^+<=>|~$"
_BASE_LETTERS = str.maketrans(
    {mark: chr(rank) for rank, mark in enumerate(_PUNCTUATION)}
    | {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d"}
)


def number_text(value: float) -> str:
    """At most 15 digits, in the shorter of fixed and scientific form: 1000, 1e+05, 0.001, 1e-04."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    return min(f"{value:.{max(decimals, 0)}f}", f"{mantissa}e{exponent}", key=len)


def respelt(text: str) -> str:
    """R spells the integer 100000 so, but the double as 1e+05. Given either, this is the other."""
    if not _is_round_number(text):
        return text
    return f"{float(text):.17g}" if "e" in text else number_text(float(text))


def quoted(text: str, mark: str = '"') -> str:
    return mark + text.translate(_ESCAPED).replace(mark, "\\" + mark) + mark


def name_text(name: str) -> str:
    """A variable's name, in backticks if R needs them."""
    return name if _is_plain_name(name) and name not in RESERVED else quoted(name, "`")


def collation_key(text: str) -> tuple[str, str, str]:
    """Sort as R does in an English locale: by letters, then by accents, then lower case first."""
    accented = letters = text.casefold()
    if not text.isascii():
        accented = unicodedata.normalize("NFD", accented)
        letters = "".join(c for c in accented if not unicodedata.combining(c))
    return letters.translate(_BASE_LETTERS), accented, text.swapcase()
