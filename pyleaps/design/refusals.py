"""What R accepts but nobody means. A search refuses these; `model_matrix` does not."""

from collections.abc import Mapping

import numpy as np

from pyleaps.design.vectors import Vector, numbers_of
from pyleaps.errors import PyleapsError, listing
from pyleaps.text_numbers import stray_values

_IDENTIFIER_SHARE = 0.8
_IDENTIFIER_LEVELS = 5


def refuse_stray_values(label: str, counts: Mapping[str, int], way_out: str = "") -> None:
    if strays := stray_values(list(counts), list(counts.values())):
        raise PyleapsError(
            f"{label} is a column of numbers that {listing(strays, 5)} turned into text. "
            f"Correct that value or mark it as missing{way_out}."
        )


def check_text(label: str, given: Mapping[str, int], counts: Mapping[str, int]) -> None:
    """Refuse a text predictor that is not meant as a factor, by the given and the kept rows of each value.

    A stray value has made text of its column even if its own row is dropped.
    """
    n_rows = sum(counts.values())
    refuse_stray_values(label, given, f"; if the values are categories, write factor({label})")
    if len(counts) >= max(_IDENTIFIER_LEVELS, _IDENTIFIER_SHARE * n_rows):
        raise PyleapsError(
            f"{label} is text with {len(counts):,} different values in {n_rows:,} rows, like an identifier. "
            f'Leave it out with "- {label}", convert it with as.numeric({label}) if it holds numbers, '
            f"or write factor({label}) if it is meant as a factor."
        )


def response_values(label: str, response: Vector) -> np.ndarray:
    """The response as one column of numbers."""
    if response.is_coded and not response.labels:
        return numbers_of(response)
    if response.kind == "text":
        refuse_stray_values(f"The response {label}", response.label_counts())
    if response.is_coded:
        raise PyleapsError(
            f"The response {label} is {'text' if response.kind == 'text' else 'a factor'}, with the levels "
            f"{listing(response.labels, 4)}, but least squares needs a numeric response. Convert it to "
            f'numbers, as in as.numeric({label} == "{response.labels[-1]}").'
        )
    if response.values.ndim == 2 and response.values.shape[1] != 1:
        raise PyleapsError(f"The response {label} has {response.values.shape[1]} columns. Give one.")
    return response.values.reshape(-1)
