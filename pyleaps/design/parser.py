"""Text to syntax tree, by precedence climbing. Nothing here or later runs the text as Python."""

import math
import re
from functools import lru_cache
from typing import NamedTuple, NoReturn

from pyleaps.design.r_text import ESCAPES, NAME, number_text, quoted
from pyleaps.design.syntax import Call, Chain, Literal, Name, Node, Unary
from pyleaps.errors import FormulaError

MAX_NESTING = 100
MAX_LENGTH = 1_000_000

_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#[^\n]*)
    |(?P<number>0[xX][0-9a-fA-F]{{1,16}}L?|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
    |(?P<name>{NAME})
    |(?P<backticks>`(?:[^`\\]|\\.)+`)
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<operator>%[^%\s]*%|\*\*|::|<=|>=|==|!=|[-+*/^:~()<>=!&|,])
    |(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|u\{[0-9a-fA-F]{1,4}\}|.)", re.DOTALL)

_NOT, _COMPARISON, _SIGN, _POWER = 3, 4, 9, 10
_PRECEDENCE = {
    "|": 1,
    "&": 2,
    **dict.fromkeys(["<", ">", "<=", ">=", "==", "!="], _COMPARISON),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "/"], 6),
    **dict.fromkeys(["%in%", "%%", "%/%"], 7),
    ":": 8,
    "^": _POWER,
}
_KEYWORDS: dict[str, float | bool | None] = {
    "TRUE": True,
    "FALSE": False,
    "NULL": None,
    "Inf": math.inf,
    **dict.fromkeys(["NA", "NaN", "NA_real_", "NA_integer_", "NA_character_"], math.nan),
}
_PACKAGES = ("base", "stats", "splines")
_STRAY_HINTS = {
    **dict.fromkeys("\"'`", "this quote is empty or never closed"),
    **dict.fromkeys("\u201c\u201d\u2018\u2019", "use straight quotes"),
    "$": 'write the column\'s name alone, without "data$"',
    "[": "indexing is not available; name the column",
}
_BACKTICKS = "A name with spaces or symbols goes in backticks, as in `my var`"


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


@lru_cache(maxsize=64)
def parse_formula(text: str) -> tuple[Node | None, Node]:
    """The response, if there is one, and the right-hand side."""
    parser = _Parser(text)
    response = None if parser.next.text == "~" else parser.expression()
    parser.expect("~", 'a formula needs "~", as in "y ~ a + b"')
    return response, parser.last_expression()


@lru_cache(maxsize=64)
def parse_expression(text: str) -> Node:
    return _Parser(text).last_expression()


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f'A formula may have {MAX_LENGTH:,} characters. "." stands for all columns.')
        self.text = text
        found = (_Token(match.lastgroup or "", match[0], match.start()) for match in _TOKEN.finditer(text))
        self.tokens = [token for token in found if token.kind != "space"]
        self.tokens += [_Token("end", "", len(text.rstrip()))] * 2
        self.position = 0
        self.depth = self.deepest = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def expect(self, text: str, if_absent: str) -> None:
        if self.next.text != text:
            self.unexpected(if_absent)
        self.take()

    def last_expression(self) -> Node:
        node = self.expression()
        if self.next.kind != "end":
            self.unexpected()
        return node

    def expression(self, above: int = 0) -> Node:
        """The longest expression whose operators all have a precedence over `above`."""
        self.depth += 1
        outer_deepest, self.deepest = self.deepest, self.depth
        self.check_depth()
        node = self.operand()
        while (level := self.precedence()) > above:
            self.deepest += 1  # all that was read so far moves one level down
            self.check_depth()
            node = self.chain(node, level)
        self.depth -= 1
        self.deepest = max(self.deepest, outer_deepest)
        return node

    def check_depth(self) -> None:
        if self.deepest > MAX_NESTING:
            self.fail(f"expressions may nest {MAX_NESTING} deep")

    def operator(self) -> str:
        return "^" if self.next.text == "**" else self.next.text

    def precedence(self) -> int:
        return _PRECEDENCE.get(self.operator(), 0)

    def chain(self, first: Node, level: int) -> Chain:
        rest: list[tuple[str, Node]] = []
        while self.precedence() == level:
            if rest and level == _COMPARISON:
                self.fail('join comparisons with "&"')
            operator = self.operator()
            self.take()
            rest.append((operator, self.expression(level - (level == _POWER))))
        return Chain(first, tuple(rest))

    def operand(self) -> Node:
        kind, text, _ = self.next
        if kind in ("end", "stray") or (kind == "operator" and text not in ("+", "-", "!", "(")):
            self.unexpected("a name or a number should follow")
        self.take()
        if kind == "number":
            digits = text.removesuffix("L")
            value = float(int(digits, 16) if digits[:2] in ("0x", "0X") else digits)
            return Literal(value, f"{value:.15g}" if text.endswith("L") else number_text(value))
        if kind == "string":
            return Literal(_unquoted(text), quoted(_unquoted(text)))
        if text == "(":
            inner = self.expression()
            self.expect(")", 'a ")" is missing')
            return Unary("(", inner)
        if kind == "operator":
            return Unary(text, self.expression(_NOT if text == "!" else _SIGN))
        if text in _KEYWORDS:
            return Literal(_KEYWORDS[text], text)
        return self.name_or_call(_unquoted(text) if kind == "backticks" else text)

    def name_or_call(self, name: str) -> Node:
        package = None
        if self.next.text == "::":
            if name not in _PACKAGES:
                self.fail(f"the known packages are {', '.join(_PACKAGES)}; pass other functions in env=")
            self.take()
            if self.next.kind != "name":
                self.unexpected("a function should follow")
            package, name = name, self.take().text
        elif self.next.text != "(":
            return Name(name)
        self.expect("(", 'a "(" should follow')
        arguments: list[tuple[str | None, Node]] = []
        while self.next.text != ")":
            if arguments:
                self.expect(",", 'a ")" is missing')
            arguments.append((self.keyword(), self.expression()))
        self.take()
        return Call(name, tuple(arguments), package)

    def keyword(self) -> str | None:
        kind, text, _ = self.next
        if kind not in ("name", "backticks", "string") or self.tokens[self.position + 1].text != "=":
            return None
        self.position += 2
        return text if kind == "name" else _unquoted(text)

    def unexpected(self, at_end: str = "") -> NoReturn:
        kind, text, _ = self.next
        if kind == "end":
            self.fail(at_end)
        hint = "" if kind == "operator" else ". " + _BACKTICKS
        self.fail(_STRAY_HINTS.get(text, f'unexpected "{text[:30]}"{hint}'))

    def fail(self, problem: str) -> NoReturn:
        start = self.next.start
        before = self.text[:start].rpartition("\n")[2][-60:].replace("\t", " ")
        after = self.text[start:].partition("\n")[0][:30]
        raise FormulaError(
            f"Syntax error at character {start + 1}: {problem}.\n  {before}{after}\n  {' ' * len(before)}^"
        )


def _unquoted(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return ESCAPES.get(code, code) if len(code) == 1 else chr(int(code[1:].strip("{}"), 16))

    return _ESCAPE.sub(character, text[1:-1])
