"""What the command does: read, search, print, draw."""

import os
import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from pyleaps.api import regsubsets, select
from pyleaps.cli.formats import as_csv, as_json, as_table
from pyleaps.cross_validation import CrossValidation, cv_regsubsets
from pyleaps.errors import PyleapsError
from pyleaps.files.tables import FileOptions, read_table
from pyleaps.result.subsets import Subsets

_PICTURE_SUFFIXES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")


def run(arguments: Namespace, keywords: dict[str, Any]) -> None:
    if arguments.plot is not None:
        _check_picture_path(Path(arguments.plot), Path(arguments.file))
    options = FileOptions(**{field.name: getattr(arguments, field.name) for field in fields(FileOptions)})
    data = read_table(arguments.file, options)

    cv = None
    if arguments.cv is not None:
        cv = cv_regsubsets(arguments.formula, data, folds=arguments.cv, seed=arguments.seed or 0, **keywords)
        fit = cv.fit
    else:
        fit = (select if "criterion" in keywords else regsubsets)(arguments.formula, data, **keywords)

    try:
        _print(fit, cv, arguments)
    finally:  # a reader that leaves early, as `head` does, still gets its picture
        if arguments.plot is not None:
            _draw(fit, cv, arguments.plot_type or ("cv" if cv else "bic"), arguments.plot)


def _print(fit: Subsets, cv: CrossValidation | None, arguments: Namespace) -> None:
    if arguments.format == "table":
        sys.stdout.write(as_table(fit, cv, arguments.coef))
    else:
        sys.stdout.write((as_csv if arguments.format == "csv" else as_json)(fit, cv))
        if arguments.format == "csv" and fit.n_missing:
            print(f"pyleaps: note: rows dropped for missing values: {fit.n_missing}", file=sys.stderr)
    sys.stdout.flush()


def _check_picture_path(path: Path, source: Path) -> None:
    """Fail now, and not after a long search."""
    if path.exists() and source.exists() and path.samefile(source):
        raise PyleapsError(f'--plot: "{path}" is the data file. Choose another name.')
    if path.suffix.lower() not in _PICTURE_SUFFIXES:
        raise PyleapsError(f'--plot: "{path}" should end in one of {", ".join(_PICTURE_SUFFIXES)}.')
    if not path.parent.is_dir():
        raise PyleapsError(f'--plot: there is no folder "{path.parent}".')
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PyleapsError(f'--plot: cannot write "{path}".')


def _draw(fit: Subsets, cv: CrossValidation | None, picture: str, path: str) -> None:
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    if cv and picture == "cv":
        cv.plot()
    elif picture == "criteria":
        fit.plot_criteria()
    else:
        fit.plot(picture)
    pyplot.savefig(path, dpi=150)
    pyplot.close()
