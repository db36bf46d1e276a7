"""The command's arguments and its --help."""

import argparse
import re
from typing import Any, NoReturn

from pyleaps.errors import PyleapsError

_PICTURES = ("bic", "Cp", "adjr2", "r2", "criteria", "cv")
_EXAMPLES = """examples:
  pyleaps "Salary ~ ." Hitters.csv --nvmax 19
  pyleaps "Salary ~ ." Hitters.csv --select bic --coef 1
  pyleaps "log(Salary) ~ .^2" Hitters.csv --hierarchy --time-limit 60
  pyleaps "Salary ~ ." Hitters.csv --nvmax 19 --cv 10 --seed 1 --plot cv.png
  pyleaps "Salary ~ ." - --format csv < Hitters.csv > models.csv

Results go to standard output; progress, warnings and errors to standard error."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pyleaps: error: {message}. See pyleaps --help.\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print("pyleaps", version("pyleaps"))
        parser.exit()


def parse(argv: list[str] | None) -> tuple[argparse.Namespace, dict[str, Any]]:
    """The arguments, and those of them that were given as keywords for the search."""
    parser = _Parser(
        prog="pyleaps",
        usage="pyleaps FORMULA FILE [options]",
        description="Find the best subsets of a regression's variables, as R's leaps::regsubsets does.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "formula", metavar="FORMULA", help='an R formula in quotes, such as "Salary ~ . - Years"'
    )
    parser.add_argument(
        "file", metavar="FILE", help="a .csv, .tsv, .xlsx or .parquet file; - for standard input"
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    keywords = _add_search(parser) + _add_rows(parser) + _add_running(parser)
    _add_output(parser)
    _add_file(parser)
    arguments = parser.parse_args(argv)
    _check_combination(arguments)
    return arguments, {name: value for name, value in vars(arguments).items() if name in keywords}


def _keyword_group(parser: argparse.ArgumentParser, title: str) -> Any:
    """Options that are left out stay out, so that the defaults are the library's."""
    return parser.add_argument_group(title, argument_default=argparse.SUPPRESS).add_argument


def _add_search(parser: argparse.ArgumentParser) -> list[str]:
    add = _keyword_group(parser, "what to search for")
    columns: dict[str, Any] = {"type": _columns, "action": "extend", "metavar": "NAMES"}
    options = [
        add(
            "--nvmax", type=_size, metavar="N", help='largest size, or "all" (default: 8; all with --select)'
        ),
        add("--nvmin", type=int, metavar="N", help="smallest size"),
        add("--nbest", type=int, metavar="N", help="subsets to keep of each size (default: 1)"),
        add("--method", help="exhaustive (default), forward, backward or seqrep"),
        add(
            "--select",
            "--criterion",
            dest="criterion",
            type=_criterion,
            help="find only the best model of any size: by bic, aic, cp, adjr2, or a penalty per coefficient",
        ),
        add("--force-in", **columns, help="columns or terms to keep in every model, separated by commas"),
        add("--force-out", **columns, help="columns or terms to keep out of every model"),
        add("--no-intercept", dest="intercept", action="store_false", help="fit through the origin"),
        add("--whole-terms", action="store_true", help="a factor's columns enter and leave together"),
        add("--hierarchy", action="store_true", help="an interaction only with its lower-order terms"),
    ]
    return [option.dest for option in options]


def _add_rows(parser: argparse.ArgumentParser) -> list[str]:
    add = _keyword_group(parser, "rows")
    options = [
        add("--weights", metavar="COLUMN", help="the column of weights"),
        add("--subset", metavar="EXPRESSION", help='rows to use, as an R expression such as "Years > 3"'),
        add(
            "--na-action", choices=["omit", "fail"], help="what a missing value does (default: omit its row)"
        ),
    ]
    return [option.dest for option in options]


def _add_running(parser: argparse.ArgumentParser) -> list[str]:
    add = _keyword_group(parser, "long searches")
    options = [
        add(
            "--time-limit", type=float, metavar="SECONDS", help="then stop, and mark what is not proven best"
        ),
        add("--tolerance", type=float, metavar="T", help="accept an RSS within a factor 1 + T of the best"),
        add("--jobs", "--n-jobs", dest="n_jobs", type=int, metavar="N", help="threads (default: all cores)"),
        add(
            "--progress",
            action=argparse.BooleanOptionalAction,
            help="a progress bar (default: in a terminal)",
        ),
    ]
    return [option.dest for option in options]


def _add_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=["table", "csv", "json"], default="table", help="R's table (default), or data")
    add(
        "--coef", type=_model, metavar="ID", help="also print a model's coefficients: its row, or a criterion"
    )
    add("--cv", type=int, metavar="FOLDS", help="cross-validate each size, searching again in every fold")
    add("--seed", type=int, metavar="N", help="seed for the folds of --cv (default: 0)")
    add("--plot", metavar="PATH", help="save a picture as .png, .pdf or .svg")
    add("--plot-type", choices=_PICTURES, help="which picture (default: bic; cv with --cv)")


def _add_file(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading FILE (found from the file unless given)").add_argument
    add("--separator", type=_separator, metavar="CHAR", help='between fields: a character, "tab" or "space"')
    add("--decimal", choices=[".", ","], metavar="MARK", help='the decimal mark, "." or ","')
    add("--skip", type=_count, metavar="N", help="lines above the header")
    add("--encoding", metavar="NAME", help="such as cp1251 or shift_jis")
    add("--sheet", metavar="NAME", help="the worksheet of an xlsx file (default: the first)")


def _check_combination(arguments: argparse.Namespace) -> None:
    validating = arguments.cv is not None
    if "~" in arguments.file and "~" not in arguments.formula:
        raise PyleapsError("The formula comes first, then the file.")
    if validating and "criterion" in arguments:
        raise PyleapsError("--cv and --select are two ways to choose a model. Give one of them.")
    if not validating and (arguments.seed is not None or arguments.plot_type == "cv"):
        raise PyleapsError("--seed and --plot-type cv need folds, as in --cv 10.")
    if arguments.plot_type and not arguments.plot:
        raise PyleapsError("--plot-type needs a file to draw in, as in --plot out.png.")
    if arguments.coef is not None and arguments.format != "table":
        raise PyleapsError(
            "--coef adds to the table. For every model's coefficients, give --format json alone."
        )


def _size(text: str) -> int | None:
    return None if text.lower() in ("all", "none", "null") else _count(text)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f'expected a whole number, got "{text}"')
    return int(text)


def _criterion(text: str) -> str | float:
    try:
        return float(text)
    except ValueError:
        return text


def _model(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def _columns(text: str) -> list[str | int]:
    """Names or positions. A comma inside backticks or brackets, as in `poly(x, 2)`, belongs to its name."""
    names, depth = [""], 0
    for token in re.findall(r"`[^`]*`|.", text):
        depth += (token in "([") - (token in ")]")
        if token == "," and depth <= 0:
            names.append("")
        else:
            names[-1] += token
    return [int(name) if name.isdecimal() else name for name in map(str.strip, names)]


def _separator(text: str) -> str:
    character = {"tab": "\t", r"\t": "\t", "space": " "}.get(text, text)
    if len(character) != 1:
        raise argparse.ArgumentTypeError(f'expected one character, "tab" or "space", got "{text}"')
    return character
