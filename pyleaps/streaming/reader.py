"""Reader: turns one chunk into its Tally. It pickles, so that it can do so on a worker."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyleaps.arrays import Ints
from pyleaps.design.choice import Chosen, value_of
from pyleaps.design.coding import Coding
from pyleaps.design.evaluation import CONSTANTS, label_source
from pyleaps.design.formula_design import (
    choose_for_search,
    coded_values,
    coding_of,
    search_terms,
    total_offset,
)
from pyleaps.design.frames import Table, as_table
from pyleaps.design.parser import parse_expression
from pyleaps.design.refusals import response_values
from pyleaps.design.summaries import Distinct
from pyleaps.design.syntax import Node, names_in
from pyleaps.design.terms import Terms
from pyleaps.design.vectors import Vector, labelled
from pyleaps.errors import FormulaError, PyleapsError, listing
from pyleaps.streaming.cells import Cells, ChunkRows
from pyleaps.streaming.chunk_choice import StreamChoice
from pyleaps.streaming.scope import ChunkScope, Question, SameLevels, Unanswered
from pyleaps.streaming.tally import SameKind, Tally, naming_chunk


@dataclass
class Reader:
    formula: str
    choice: StreamChoice
    env: Mapping[str, Any]
    n_folds: int
    fold_of: Callable[[int, int], Ints] | None
    columns: tuple[str, ...] = ()  # those of the first chunk
    answers: dict[Question, Any] = field(default_factory=dict)
    learnt: dict[str, Any] = field(default_factory=dict)

    @property
    def terms(self) -> Terms:
        return search_terms(self.formula, self.columns)

    def names(self) -> list[str]:
        """Every name that may stand for a column."""
        nodes = [*self.terms.variables, *self._choice_expressions()]
        return list(dict.fromkeys([*(name for node in nodes for name in names_in(node)), *self.choice.texts]))

    def _choice_expressions(self) -> list[Node]:
        nodes = []
        for text in self.choice.texts:
            with suppress(FormulaError):  # it may be a column's name as it stands
                nodes.append(parse_expression(text))
        return nodes

    def foreseen_questions(self) -> list[Question]:
        """The questions that show on made-up numbers, without reading any chunk."""
        names = [name for name in self.names() if name not in self.env and name not in CONSTANTS]
        table = Table.of_vectors({name: Vector("number", np.arange(1.0, 4)) for name in names}, 3)
        env = {name: _stand_in if callable(value) else value for name, value in self.env.items()}
        scope = ChunkScope(table, env, {}, {})
        for node in [*self._sources(self.terms), *self._choice_expressions()]:
            with suppress(Unanswered, PyleapsError):
                scope.value(node)
        return list(scope.questions)

    def read(self, chunk: Any, number: int, start: int, kept_start: int | None) -> Tally:
        """`start` and `kept_start` count the rows before this chunk. With no `kept_start`, only count."""
        table = as_table(chunk, f"Chunk {number + 1}")
        if not table.n_rows:
            return Tally(number)
        self.columns = self.columns or table.names
        terms = self.terms
        with naming_chunk(number):
            self._check_columns(table)
            scope = ChunkScope(table, self.env, dict(self.learnt), self.answers)
            vectors = self._evaluate(scope, terms)
            tally = Tally(number, table.n_rows, _kinds(table, number) | scope.premises, scope.questions)
            tally.learnt, tally.env_names = scope.learnt, set(scope.used_env)
            if not scope.questions:
                chosen = choose_for_search(scope, self.choice.for_rows(start, table.n_rows), terms, vectors)
                tally.n_kept, tally.n_missing = chosen.n_kept(table), chosen.n_missing
                tally.gaps.update(chosen.gaps)
                if kept_start is not None:
                    self._summarise(tally, terms, vectors, chosen, kept_start)
        return tally

    def _check_columns(self, table: Table) -> None:
        lacking = [name for name in self.columns if name not in table]
        extra = sorted(set(table.names).difference(self.columns))
        if lacking or extra:
            faults = [
                f"{verb} {listing(names)}" for verb, names in [("lacks", lacking), ("adds", extra)] if names
            ]
            raise PyleapsError(f"Its columns differ from the first chunk's: it {' and '.join(faults)}.")

    def _sources(self, terms: Terms) -> list[Node]:
        """The variables, less the calls that only order levels, which wait for the end of the stream."""
        return [
            node if variable == terms.response else label_source(node, self.env)
            for variable, node in enumerate(terms.variables)
        ]

    def _evaluate(self, scope: ChunkScope, terms: Terms) -> list[Vector]:
        vectors = []
        for node in self._sources(terms):
            with suppress(Unanswered):
                vectors.append(scope.variable(node))
        for text in self.choice.texts:
            with suppress(Unanswered):
                value_of(scope, text, "subset" if text is self.choice.choice.subset else "weights")
        return vectors

    def _summarise(
        self, tally: Tally, terms: Terms, vectors: list[Vector], chosen: Chosen, start: int
    ) -> None:
        y = chosen.take(response_values(terms.variable_labels[0], vectors[0])).astype(float)
        if (offset := total_offset(vectors[variable] for variable in terms.offsets)) is not None:
            y -= chosen.take(offset)
        sources = self._sources(terms)
        codings, values = {}, {}
        for variable in terms.predictors:
            vector, label = vectors[variable], terms.variable_labels[variable]
            as_it_is = sources[variable] is terms.variables[variable]
            if vector.is_numeric and as_it_is:
                codings[variable] = coding_of(vector)
                values[variable] = chosen.take(coded_values(vector, codings[variable]))
                continue
            kept = chosen.rows_of(labelled(vector))
            counts = Counter(kept.label_counts())
            if vector.kind == "text" and as_it_is:
                tally.texts[label], tally.given_texts[label] = counts, Counter(vector.label_counts())
            else:
                tally.distinct[variable] = Distinct.of(vector)
            if vector.kind == "ordered":
                tally.premises[label] = SameLevels(label, vector.labels)
            codings[variable] = Coding("indicators", tuple(level for level, _ in counts.most_common()))
            values[variable] = kept.codes_among(codings[variable].labels)
        tally.check_many_texts()
        if len(y):
            folds = None if self.fold_of is None else np.asarray(self.fold_of(start, len(y)))
            tally.cells = Cells.of(terms, codings, ChunkRows(values, y, chosen.weights, folds, self.n_folds))


def _kinds(table: Table, number: int) -> dict[Any, Any]:
    """A column with no value at all fits any kind."""
    return {
        ("column", name): SameKind.of(name, vector, number)
        for name, vector in table.columns_read().items()
        if not vector.is_blank()
    }


def _stand_in(*arguments: Any, **named: Any) -> Iterable[float]:
    return [1.0, 2.0, 3.0]
