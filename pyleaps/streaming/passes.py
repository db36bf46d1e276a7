"""Passes over a stream until nothing is left to learn, and the Design that results."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from pyleaps.algebra.triangle import Triangle
from pyleaps.arrays import Ints
from pyleaps.design import Design, RowChoice
from pyleaps.design.choice import require_rows
from pyleaps.design.coding import Coding
from pyleaps.design.evaluation import Scope, checked_env, label_source
from pyleaps.design.formula_design import FormulaDesign, coding_of
from pyleaps.design.frames import Table
from pyleaps.design.refusals import check_text
from pyleaps.design.syntax import Call, Name, Node, deparse
from pyleaps.design.vectors import Vector
from pyleaps.errors import PyleapsError
from pyleaps.streaming.chunk_choice import StreamChoice
from pyleaps.streaming.reader import Reader
from pyleaps.streaming.scope import Question
from pyleaps.streaming.sources import is_dask, is_one_shot, read_in_turn
from pyleaps.streaming.tally import Tally


def summarise_stream(
    formula: str,
    data: Any,
    choice: RowChoice,
    *,
    intercept: bool = True,
    env: Mapping[str, Any] | None = None,
    progress: bool | None = None,
    n_folds: int = 1,
    fold_of: Callable[[int, int], Ints] | None = None,
) -> tuple[Design, list[Any], int]:
    """The design, each fold's Triangle (None if it has no rows), and the rows dropped as incomplete.

    `fold_of(start, count)` gives the folds, from 0, of `count` kept rows that follow `start` others.
    """
    reader = Reader(formula, StreamChoice(choice, fold_of is not None), checked_env(env), n_folds, fold_of)
    tally = _read_until_answered(data, reader, progress)
    triangles: list[Triangle | None] = tally.cells.triangles if tally.cells else []
    require_rows(tally.n_given, tally.n_kept, tally.gaps, any(each and each.n for each in triangles))
    reader.choice.check_length(tally.n_given)
    assert tally.cells is not None
    terms = reader.terms
    env = {name: reader.env[name] for name in tally.env_names}
    codings = {
        variable: coding if coding.kind == "number" else _final_coding(reader, tally, variable, env)
        for variable, coding in tally.cells.codings.items()
    }
    design = FormulaDesign(terms, codings, intercept, tally.learnt, env)
    return design, tally.cells.recoded(design.layout), tally.n_missing


def _read_until_answered(data: Any, reader: Reader, progress: bool | None) -> Tally:
    if is_one_shot(data) and (foreseen := reader.foreseen_questions()):
        _refuse_one_shot(foreseen)
    n_rows = None
    while True:
        if is_dask(data):
            from pyleaps.streaming.on_workers import read_on_workers

            tally = read_on_workers(data, reader, progress)
        else:
            tally = read_in_turn(data, reader, progress, n_rows)
        if n_rows not in (None, tally.n_given):
            raise PyleapsError(
                f"The data gave {n_rows:,} rows on one pass and {tally.n_given:,} on the next. "
                "Each pass must start afresh: open the file, or make the generator, inside the function."
            )
        if not tally.n_given and is_one_shot(data):
            raise PyleapsError("The data is empty: it has no rows. An iterator can be read only once.")
        if not tally.questions:
            return tally
        if is_one_shot(data):
            _refuse_one_shot(list(tally.questions))
        reader.answers |= tally.questions
        n_rows = tally.n_given


def _refuse_one_shot(questions: list[Question]) -> NoReturn:
    calls = list(dict.fromkeys(text for text, _ in questions))
    raise PyleapsError(
        f"{', '.join(calls)} must see the whole column before any row is coded. That takes a second pass, "
        "but this data can be read only once. Give a list of chunks, or a function that starts them afresh, "
        "such as lambda: pd.read_csv(path, chunksize=100_000)."
    )


def _final_coding(reader: Reader, tally: Tally, variable: int, env: dict[str, Any]) -> Coding:
    """A factor's levels, by the rules for data in memory, from the distinct values of the whole stream."""
    label, node = reader.terms.variable_labels[variable], reader.terms.variables[variable]
    if counts := tally.texts.get(label):
        check_text(label, tally.given_texts[label], counts)
        return coding_of(Vector("text", np.arange(len(counts)), tuple(counts)))
    source, distinct = label_source(node, reader.env), tally.distinct[variable].vector
    name = source if isinstance(source, Name) else Name(deparse(source))
    scope = Scope(Table.of_vectors({name.name: distinct}, len(distinct)), reader.env)
    coding = coding_of(scope.variable(_substituted(node, source, name)))
    env.update(scope.used_env)
    return coding


def _substituted(node: Node, source: Node, name: Name) -> Node:
    if node is source or not isinstance(node, Call):
        return name
    (key, first), *others = node.arguments
    return replace(node, arguments=((key, _substituted(first, source, name)), *others))
