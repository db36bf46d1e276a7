"""Any text gives a matrix or a FormulaError, and none of it runs as Python."""

import random

import pytest

from pyleaps import model_matrix
from pyleaps.design.functions import FUNCTIONS
from pyleaps.design.parser import MAX_NESTING, parse_expression
from pyleaps.design.syntax import deparse
from pyleaps.errors import FormulaError
from tests.design.recorded import CASES, frame

DATA, NEWDATA = frame(), frame("newdata")
WIDE = {name: [1.0, 2.0] for name in ["y", *(f"x{column}" for column in range(100))]}

PIECES = [*"~+-*/^:()(),,=.!&|<>`'\"$[]{}\\#;%@\n\0é²", "%in%", "%%", "::", "**", "1e999", "0x", "1L", " "]
VALUES = [
    "a", "b", "x", "z", "f", "o", "ch", "fna", "flag", "lna", "0", "1", "2", "3", "-1", "0.5", "1e300", "Inf",
    "NA", "NULL", "TRUE", "FALSE", "'M'", "''", "c(2, 5)", "c('a', 'b')", "c(NA, 1)", "1:40", "poly(a, 2)",
    "scale(b)", "diff(1)", "as.Date('2020-01-01')", "(a/0)", "(a * NA)", "as.Date(x)", "(0 * a)",
]  # fmt: skip
KEYWORDS = ["df", "knots", "degree", "raw", "levels", "labels", "na.rm", "Boundary.knots", "by", "each", "x"]
OPERATORS = ["+", "/", "^", "%%", ":", "==", "<", "&", "%in%"]


def mutated(rng):
    text = rng.choice(CASES)["formula"]
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice([*PIECES, *VALUES, ""]) + text[at + rng.randint(0, 2) :]
    return text


def nonsense(rng, depth=2):
    if depth == 0:
        return rng.choice(VALUES)
    if rng.random() < 0.2:
        return f"I({nonsense(rng, depth - 1)} {rng.choice(OPERATORS)} {nonsense(rng, rng.randrange(depth))})"
    arguments = [nonsense(rng, rng.randrange(depth)) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 2, 3]))]
    if rng.random() < 0.2:
        arguments.append(f"{rng.choice(KEYWORDS)} = {rng.choice(VALUES)}")
    name = rng.choice([*FUNCTIONS, *["cbind", "poly", "ns", "bs", "cut", "factor", "scale", "ifelse"] * 4])
    return f"{name}({', '.join(arguments)})"


def fuzz(make, seed, count):
    rng = random.Random(seed)
    built = 0
    for _ in range(count):
        text = make(rng)
        try:
            matrix = model_matrix(text, DATA)
            built += 1
            assert list(model_matrix(text, DATA, newdata=NEWDATA).columns) == list(matrix.columns)
        except FormulaError:
            continue
        except Exception as error:
            error.add_note(repr(text))
            raise
    return built


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [mutated, lambda rng: f"y ~ {nonsense(rng)}"])
def test_fuzz(make):
    assert fuzz(make, seed=0, count=6000) > 200


def test_a_syntax_error_points_at_its_place():
    with pytest.raises(FormulaError) as error:
        model_matrix("y ~ a +\n  b + * c", DATA)
    assert str(error.value).splitlines() == [
        'Syntax error at character 15: unexpected "*".',
        "    b + * c",
        "        ^",
    ]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "should follow"),
        ("y + a", 'needs "~"'),
        ("y ~ a ~ b", 'unexpected "~"'),
        ("y ~ log(a", r'"\)" is missing'),
        ("y ~ my var", "backticks"),
        ("y ~ data$a", "name alone"),
        ("y ~ I(0 < a < 1)", "join comparisons"),
        ("y ~ 2 * a", r"inside I\(\)"),
        ("y ~ solar.r", 'Did you mean "Solar.R"'),
        ("y ~ np.log(a)", 'Unknown function "np.log".*env=.*log1p, log2'),
        ("y ~ C(f)", r"factor\(\)"),
        ("y ~ poly(a, 2, rough = TRUE)", 'unknown argument "rough"'),
        ("y ~ I(f > 'low')", "no order"),
        ("y ~ I(x * c(1, 2))", "lengths differ"),
        ("y ~ __import__('os').getpid()", "Syntax error"),
        ("y ~ eval('1')", "Unknown function"),
    ],
)
def test_errors_name_the_cause(formula, message):
    with pytest.raises(FormulaError, match=message):
        model_matrix(formula, DATA)


@pytest.mark.parametrize(
    ("right_side", "message"),
    [
        (".^20", "100,000 terms"),
        (".^Inf", "100,000 terms"),
        (".*.*.*.", "100,000 terms"),
        ("*".join(f"x{column}" for column in range(40)), "100,000 terms"),
        ("(" * 5000 + "x1" + ")" * 5000, "nest 100 deep"),
        ("-" * 5000 + "x1", "nest 100 deep"),
        ("I(" + "^".join(["x1"] * 5000) + ")", "nest 100 deep"),
        ("I(" * 60 + "x1" + ":1%%2*3+4<5&6|7)" * 60, "nest 100 deep"),
        ("x1+" * 400_000, "1,000,000 characters"),
        ("poly(x1, 1e9)", "from 1 to 100"),
        ("I(x1 %in% 1:1e12)", "steps"),
        (":".join(f"poly(x{column}, 50, raw = T)" for column in range(9)), "limit is 200,000"),
    ],
    ids=lambda text: text[:20],
)
def test_limits(right_side, message):
    with pytest.raises(FormulaError, match=message):
        model_matrix("y ~ " + right_side, WIDE)


def test_large_formulas_within_the_limits():
    depth = MAX_NESTING - 2
    assert list(model_matrix("y ~ " + "abs(" * depth + "x1" + ")" * depth, WIDE).iloc[:, 1]) == [1, 2]
    assert list(model_matrix(f"y ~ I({'+'.join(['x1'] * 3000)})", WIDE).iloc[:, 1]) == [3000, 6000]
    assert model_matrix("y ~ .^2", WIDE).shape == (2, 1 + 100 + 4950)
    assert model_matrix("y ~ (x1 + x2)^1000000", WIDE).shape == (2, 4)


@pytest.mark.parametrize("text", ["`a\\`b` + `if`", '"it\'s \\"so\\"\\n"', "-2^-a:b", "!a == b & c"])
def test_printing_round_trips(text):
    assert deparse(parse_expression(text)) == text
