"""Tally: all that one pass keeps of a run of chunks. Its size does not grow with the rows."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from pyleaps.design.refusals import check_text
from pyleaps.design.summaries import Distinct, Summary, SummaryT
from pyleaps.design.vectors import Vector
from pyleaps.errors import PyleapsError
from pyleaps.streaming.cells import Cells
from pyleaps.streaming.scope import Question
from pyleaps.text_numbers import stray_values

# Text with more values than this is judged at once, before its columns outgrow memory.
_MANY_TEXTS = 1000
_KIND_WORDS = {
    "number": "numbers",
    "date": "dates",
    "logical": "true or false",
    "text": "text",
    "factor": "categories",
    "ordered": "ordered categories",
}

KeyT = TypeVar("KeyT")


@dataclass
class Tally:
    """While `questions` are open, the pass only gathers their answers and leaves the later fields empty."""

    first_chunk: int
    n_given: int = 0
    premises: dict[Any, Summary] = field(default_factory=dict)
    questions: dict[Question, Summary] = field(default_factory=dict)
    learnt: dict[str, Any] = field(default_factory=dict)
    env_names: set[str] = field(default_factory=set)
    n_kept: int = 0
    n_missing: int = 0
    gaps: Counter[str] = field(default_factory=Counter)
    texts: dict[str, Counter[str]] = field(default_factory=dict)  # the kept rows of each text value
    given_texts: dict[str, Counter[str]] = field(default_factory=dict)  # and all its rows
    distinct: dict[int, Distinct] = field(default_factory=dict)  # what each other factor is made from
    cells: Cells | None = None

    def merge(self, later: Self) -> Self:
        if not (self.n_given and later.n_given):
            return self if self.n_given else later
        with naming_chunk(later.first_chunk):
            merged = type(self)(
                first_chunk=self.first_chunk,
                n_given=self.n_given + later.n_given,
                premises=_merged(self.premises, later.premises),
                questions=_merged(self.questions, later.questions),
                learnt=self.learnt | later.learnt,
                env_names=self.env_names | later.env_names,
                n_kept=self.n_kept + later.n_kept,
                n_missing=self.n_missing + later.n_missing,
                gaps=self.gaps + later.gaps,
                texts=_added(self.texts, later.texts),
                given_texts=_added(self.given_texts, later.given_texts),
                distinct=_merged(self.distinct, later.distinct),
            )
            merged.check_many_texts()
            both = self.cells and later.cells and self.cells.merge(later.cells)
        merged.cells = both or self.cells or later.cells
        return merged

    def check_many_texts(self) -> None:
        for label, counts in self.texts.items():
            if len(counts) > _MANY_TEXTS:
                check_text(label, self.given_texts[label], counts)


def _added(first: dict[str, Counter[str]], second: dict[str, Counter[str]]) -> dict[str, Counter[str]]:
    return {label: first.get(label, Counter()) + second.get(label, Counter()) for label in first | second}


def _merged(first: Mapping[KeyT, SummaryT], second: Mapping[KeyT, SummaryT]) -> dict[KeyT, SummaryT]:
    return {
        **first,
        **{key: first[key].merge(each) if key in first else each for key, each in second.items()},
    }


@contextmanager
def naming_chunk(number: int) -> Iterator[None]:
    try:
        yield
    except PyleapsError as error:
        raise type(error)(f"In chunk {number + 1}: {error}") from error.__cause__


@dataclass(frozen=True)
class SameKind:
    """The premise that a column holds one kind of value in every chunk."""

    name: str
    kind: str
    chunk: int
    texts: tuple[str, ...]

    @classmethod
    def of(cls, name: str, vector: Vector, chunk: int) -> Self:
        return cls(name, vector.kind, chunk, vector.labels[:_MANY_TEXTS] if vector.kind == "text" else ())

    def merge(self, other: Self) -> Self:
        if other.kind != self.kind:
            raise PyleapsError(
                f'Column "{self.name}" holds {other._described()}, but {self._described()}. '
                "Give it one type in every chunk, as read_csv does with dtype=."
            )
        return self

    def _described(self) -> str:
        examples = stray_values(self.texts) or self.texts
        example = f' (such as "{examples[0]}")' if examples else ""
        return f"{_KIND_WORDS[self.kind]}{example} in chunk {self.chunk + 1}"
