"""Vector: a value as R sees it, and the conversions between its kinds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Literal, TypeAlias

import numpy as np

from pyleaps.design.r_text import collation_key, number_text, respelt
from pyleaps.errors import FormulaError

Kind: TypeAlias = Literal["number", "date", "logical", "text", "factor", "ordered"]
LOGICAL_LEVELS = ("FALSE", "TRUE")


@dataclass(slots=True, eq=False)
class Vector:
    """A column, a matrix of columns, or a constant.

    Numbers, dates (in days) and logicals (0 and 1) are held in `values`, with NaN where missing. Text and
    factors hold positions in `labels`, with -1 where missing; only a factor's labels have a meaningful
    order. A matrix has 2-D `values`, and its `labels` end the names of its columns.
    """

    kind: Kind
    values: np.ndarray
    labels: tuple[str, ...] = ()
    per_row: bool = False  # it has one value for each row of the data

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_coded(self) -> bool:
        return self.kind in ("text", "factor", "ordered")

    @property
    def is_factor(self) -> bool:
        return self.kind in ("factor", "ordered")

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "date")

    def missing(self) -> np.ndarray:
        if self.is_coded:
            return self.values < 0
        missing = np.isnan(self.values)
        return missing.any(axis=1) if missing.ndim == 2 else missing

    def is_blank(self) -> bool:
        """Whether every value is missing."""
        if len(self) and self.values.ndim == 1 and self.is_numeric and not isnan(self.values[0]):
            return False  # the usual case, without a pass over the rows
        return bool(self.missing().all())

    def take(self, rows: np.ndarray | slice) -> "Vector":
        return Vector(self.kind, self.values[rows], self.labels, self.per_row)

    def label_counts(self) -> dict[str, int]:
        """How many values have each label that is in use."""
        counts = np.bincount(self.values + np.intp(1), minlength=len(self.labels) + 1)[1:].tolist()
        return {label: count for label, count in zip(self.labels, counts, strict=True) if count}

    def used_labels(self) -> list[str]:
        return list(self.label_counts())

    def codes_among(self, levels: Sequence[str]) -> np.ndarray:
        """Each value's position in `levels`; -1 if it is missing or not among them."""
        if self.labels == levels:
            return self.values
        position = {level: code for code, level in enumerate(levels)}
        recoded = [
            position[label] if label in position else position.get(respelt(label), -1)
            for label in self.labels
        ]
        return np.array([*recoded, -1], dtype=np.int32)[self.values]


def number(values: object) -> Vector:
    return Vector("number", np.atleast_1d(np.asarray(values, dtype=float)))


def logical(truth: np.ndarray, missing: np.ndarray | bool = False) -> Vector:
    return Vector("logical", np.where(missing, np.nan, truth))


def matrix(values: np.ndarray, first: int = 1) -> Vector:
    return Vector("number", values, tuple(str(first + column) for column in range(values.shape[1])))


def coded(kind: Kind, codes: np.ndarray, labels: Iterable[str]) -> Vector:
    """A coded vector in which labels that read the same are one label."""
    vector = Vector(kind, codes, tuple(labels))
    distinct = tuple(dict.fromkeys(vector.labels))
    return Vector(kind, vector.codes_among(distinct), distinct)


def numbers_of(vector: Vector) -> np.ndarray:
    """The values for arithmetic, which is always in floating point."""
    if vector.is_coded and not vector.labels:
        return np.full(len(vector), np.nan)
    if vector.is_coded:
        what = "text" if vector.kind == "text" else "a factor"
        raise FormulaError(f'it needs numbers, but was given {what} (such as "{vector.labels[0]}")')
    return vector.values.astype(float, copy=False)


def one_column(vector: Vector) -> Vector:
    if vector.values.ndim == 1:
        return vector
    if vector.values.shape[1] != 1:
        raise FormulaError(f"it needs one column, but was given {vector.values.shape[1]}")
    return replace(vector, values=vector.values[:, 0], labels=())


def labelled(vector: Vector) -> Vector:
    """Any vector as codes and labels. Labels made from numbers are in the order of the numbers."""
    if vector.is_coded:
        return vector
    values = one_column(vector).values
    if vector.kind == "logical":
        codes = np.where(np.isnan(values), -1, values).astype(np.int8)
        return Vector("factor", codes, LOGICAL_LEVELS, vector.per_row)
    distinct = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), -1, np.searchsorted(distinct, values))
    spell = _date_text if vector.kind == "date" else number_text if values.dtype.kind == "f" else str
    return replace(coded("factor", codes, map(spell, distinct.tolist())), per_row=vector.per_row)


def levels_in_use(vector: Vector) -> tuple[str, ...]:
    """The levels that R's `factor` would find."""
    used = labelled(vector).used_labels()
    return tuple(sorted(used, key=collation_key) if vector.kind == "text" else used)


def concatenate(vectors: Sequence[Vector]) -> Vector:
    """One vector after another, in the most general of their kinds."""
    telling = [vector for vector in vectors if vector.labels or not vector.is_blank()] or vectors
    kinds = {vector.kind for vector in telling}
    if not any(vector.is_coded for vector in telling):
        values = [np.full(len(v), np.nan) if v.is_coded else v.values.ravel("F") for v in vectors]
        return Vector(kinds.pop() if len(kinds) == 1 else "number", np.concatenate(values))
    parts = [labelled(vector) for vector in vectors]
    labels = _united([labelled(vector).labels for vector in telling])
    codes = np.concatenate([part.codes_among(labels) for part in parts])
    return Vector(kinds.pop() if len(kinds) == 1 else "text", codes, labels)


def _united(label_lists: list[tuple[str, ...]]) -> tuple[str, ...]:
    """All the labels. Lists that were each sorted, as pandas makes categories, are united in that order."""
    labels = tuple(dict.fromkeys(label for labels in label_lists for label in labels))
    for key in (float, str, collation_key):
        try:
            if all(sorted(each, key=key) == list(each) for each in label_lists):
                return tuple(sorted(labels, key=key))
        except ValueError:
            continue
    return labels


def _date_text(days: float) -> str:
    return str(np.datetime64(round(days * 86400), "s")).replace("T", " ").removesuffix(" 00:00:00")
