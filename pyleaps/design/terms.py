"""R's formula algebra: from `y ~ (a + b)^2 - 1` to an ordered list of terms.

Variables are numbered by first appearance, and a term is a set of those numbers. Terms are expanded from
the left, repeats are dropped, and the rest are stably sorted by their number of variables.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NoReturn, TypeAlias

from pyleaps.design.parser import parse_formula
from pyleaps.design.syntax import Call, Chain, Literal, Name, Node, Unary, deparse, names_in
from pyleaps.errors import FormulaError

MAX_TERMS = 100_000
_MAX_STEPS = 30_000_000  # variables handled while expanding; bounds formulas that repeat themselves

_TermSet: TypeAlias = dict[frozenset[int], None]  # a set that keeps its order


@dataclass(frozen=True, eq=False)
class Terms:
    """A formula, expanded. `variables` has every variable mentioned, removed ones included."""

    formula: str
    dot_columns: tuple[str, ...]
    variables: tuple[Node, ...]
    variable_labels: tuple[str, ...]
    response: int | None
    offsets: tuple[int, ...]
    terms: tuple[tuple[int, ...], ...]
    labels: tuple[str, ...]
    predictors: tuple[int, ...]
    intercept: bool


@lru_cache(maxsize=32)
def expand(formula: str, columns: tuple[str, ...]) -> Terms:
    """The terms of a formula, for data with these columns."""
    response, right_side = parse_formula(formula)
    mentioned = set() if response is None else set(names_in(response))
    expansion = _Expansion(tuple(name for name in columns if name not in mentioned))
    if response is not None:
        expansion.variable(response)
    found = expansion.terms(right_side)
    if response is not None:
        found.pop(frozenset([0]), None)
    variables, labels = tuple(expansion.variables), tuple(expansion.numbers)
    offsets = tuple(
        number
        for number, node in enumerate(variables)
        if isinstance(node, Call) and node.function == "offset"
    )
    terms = tuple(sorted((tuple(sorted(term)) for term in found if term.isdisjoint(offsets)), key=len))
    return Terms(
        formula=formula,
        dot_columns=expansion.dot_columns if expansion.has_dot else (),
        variables=variables,
        variable_labels=labels,
        response=None if response is None else 0,
        offsets=offsets,
        terms=terms,
        labels=tuple(":".join([labels[number] for number in term]) for term in terms),
        predictors=tuple(sorted({number for term in terms for number in term})),
        intercept=expansion.intercept,
    )


class _Expansion:
    def __init__(self, dot_columns: tuple[str, ...]) -> None:
        self.dot_columns = dot_columns
        self.has_dot = False
        self.variables: list[Node] = []
        self.numbers: dict[str, int] = {}
        self.intercept = True
        self.adding = True
        self.steps = 0

    def variable(self, node: Node) -> frozenset[int]:
        number = self.numbers.setdefault(deparse(node), len(self.numbers))
        if number == len(self.variables):
            self.variables.append(node)
        return frozenset([number])

    def terms(self, node: Node) -> _TermSet:
        match node:
            case Name("."):
                self.has_dot = True
                self.spend(20 * len(self.dot_columns))
                return dict.fromkeys(self.variable(Name(name)) for name in self.dot_columns)
            case Literal(value) if value in (0, 1):
                self.intercept = self.adding == bool(value)
                return {}
            case Literal(_, text):
                raise FormulaError(
                    f"{text} cannot be a term. Arithmetic goes inside I(), as in I(2 * x), "
                    "and an unusual name in backticks, as in `my var`."
                )
            case Unary("(" | "+", operand):
                return self.terms(operand)
            case Unary("-", operand):
                return self.without({}, operand)
            case Chain(first, rest) if rest[0][0] in ("+", "-", "*", "/", ":", "^", "%in%"):
                left = self.terms(first)
                for operator, operand in rest:
                    left = self.combine(left, operator, operand)
                return left
        return {self.variable(node): None}

    def combine(self, left: _TermSet, operator: str, operand: Node) -> _TermSet:
        if operator == "-":
            return self.without(left, operand)
        if operator == "^":
            return self.power(left, operand)
        right = self.terms(operand)
        match operator:
            case "+":
                left.update(right)
                return left
            case "*":
                return left | right | self.products(left, right)
            case ":":
                return self.products(left, right)
            case "/":
                return left | self.products([frozenset().union(*left)], right)
            case "%in%":
                return self.products(left, [frozenset().union(*right)])
        raise FormulaError(f'"{operator}" is arithmetic, which goes inside I().')

    def without(self, left: _TermSet, operand: Node) -> _TermSet:
        self.adding = not self.adding
        for term in self.terms(operand):
            left.pop(term, None)
        self.adding = not self.adding
        return left

    def power(self, base: _TermSet, exponent: Node) -> _TermSet:
        if not (isinstance(exponent, Literal) and isinstance(exponent.value, float) and exponent.value >= 1):
            raise FormulaError(
                f'"^{deparse(exponent)}": outside I(), "^" crosses terms and takes a whole number. '
                "For a power write I(x^0.5)."
            )
        order = int(min(exponent.value, len(base)))
        main_effects = sum(len(term) == 1 for term in base)
        if order > 1 and sum(comb(main_effects, k + 1) for k in range(min(order, 20))) > MAX_TERMS:
            _too_many()
        crossed = base
        for _ in range(order - 1):
            crossed = self.products(base, crossed)
        return crossed

    def products(self, left: Iterable[frozenset[int]], right: _TermSet | list[frozenset[int]]) -> _TermSet:
        found: _TermSet = {}
        right_size = sum(map(len, right))
        for term in left:
            self.spend(right_size + len(right) * (len(term) + 4))
            found.update(dict.fromkeys(map(term.union, right)))
            if len(found) > MAX_TERMS:
                _too_many()
        return found

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _MAX_STEPS:
            _too_many()


def _too_many() -> NoReturn:
    raise FormulaError(
        f"The formula expands too far: the limit is {MAX_TERMS:,} terms, and fewer of very high order. "
        'Lower the power after "^", or cross fewer variables.'
    )


def proper_subsets(sets: Sequence[frozenset[Hashable]]) -> list[list[int]]:
    """For each set, the positions of the others that lie strictly inside it."""
    positions = defaultdict(list)
    for position, members in enumerate(sets):
        positions[members].append(position)

    def inside(members: frozenset[Hashable]) -> Iterable[frozenset[Hashable]]:
        if 2 ** len(members) > len(positions):
            return (other for other in positions if other < members)
        return (frozenset(part) for size in range(1, len(members)) for part in combinations(members, size))

    return [sorted(at for part in inside(members) for at in positions.get(part, ())) for members in sets]
