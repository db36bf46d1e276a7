"""The syntax tree of an R expression, and R's way of printing it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from pyleaps.design.r_text import name_text


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class Literal:
    value: float | str | bool | None
    text: str


@dataclass(frozen=True, slots=True)
class Unary:
    """A sign, a negation, or with the operator "(" a pair of parentheses."""

    operator: str
    operand: "Node"


@dataclass(frozen=True, slots=True)
class Chain:
    """Operators of one precedence, applied from the left. Flat, so that a long sum is not a deep tree."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[tuple[str | None, "Node"], ...]
    package: str | None = None


Node: TypeAlias = Name | Literal | Unary | Chain | Call

_UNSPACED = frozenset({"/", "^", ":", "%%", "%/%"})


def deparse(node: Node) -> str:
    """The expression as R reprints it, which is the name of its columns."""
    match node:
        case Name(name):
            return name_text(name)
        case Literal(_, text):
            return text
        case Unary("(", operand):
            return f"({deparse(operand)})"
        case Unary(operator, operand):
            return operator + deparse(operand)
        case Chain(first, rest):
            links = ((op if op in _UNSPACED else f" {op} ") + deparse(operand) for op, operand in rest)
            return deparse(first) + "".join(links)
    arguments = (
        deparse(value) if key is None else f"{name_text(key)} = {deparse(value)}"
        for key, value in node.arguments
    )
    prefix = f"{node.package}::" if node.package else ""
    return f"{prefix}{name_text(node.function)}({', '.join(arguments)})"


def walk(node: Node) -> Iterator[Node]:
    """The node and everything under it."""
    yield node
    match node:
        case Unary(_, operand):
            yield from walk(operand)
        case Chain(first, rest):
            yield from walk(first)
            for _, operand in rest:
                yield from walk(operand)
        case Call(_, arguments):
            for _, argument in arguments:
                yield from walk(argument)


def names_in(node: Node) -> list[str]:
    """The variables that an expression mentions, each once."""
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name)))
