"""A result as the command prints it: R's table, CSV or JSON."""

import json
import math
from typing import Any

import pandas as pd

from pyleaps.cross_validation import CrossValidation
from pyleaps.result.subsets import Subsets

_PER_MODEL = ("size", "rss", "rsq", "adjr2", "cp", "bic", "aic", "optimal", "gap")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet would run a cell that starts so


def as_table(fit: Subsets, cv: CrossValidation | None, model: int | str | None) -> str:
    """R's summary, the cross-validation, and the coefficients of a model named by id or criterion."""
    parts = [repr(fit)]
    if cv:
        parts.append(repr(cv))
    if model is not None:
        chosen = fit.best(model) if isinstance(model, str) else model
        parts.append(
            f"Coefficients of model {chosen}\n{fit.coef(chosen).to_string(float_format='{:.7g}'.format)}"
        )
    return "\n\n".join(parts) + "\n"


def as_csv(fit: Subsets, cv: CrossValidation | None) -> str:
    """`to_frame()`; after cross-validation, with the errors of each size on that size's first row."""
    frame = fit.to_frame()
    if cv:
        sizes = fit.size.drop_duplicates()
        frame = pd.concat(
            [frame, sizes.map(cv.mean).rename("cv_mean"), sizes.map(cv.se).rename("cv_se")], axis=1
        )
    header = [f"'{name}" if name.startswith(_FORMULA_STARTS) else name for name in frame.columns]
    return frame.to_csv(header=header, lineterminator="\n")


def as_json(fit: Subsets, cv: CrossValidation | None) -> str:
    """Every model with its criteria and coefficients. Whatever is not a finite number is null."""
    table = pd.DataFrame({name: getattr(fit, name) for name in _PER_MODEL}).reset_index()
    models = [{**model, "coef": fit.coef(model["id"]).to_dict()} for model in table.to_dict("records")]
    result = {name: getattr(fit, name) for name in ("method", "nobs", "n_missing", "nullrss", "xnames")}
    result["models"] = models
    if cv:
        result["cv"] = {"best": cv.best, "best_1se": cv.best_1se, "sizes": cv.to_frame().to_dict("records")}
    return json.dumps(_finite(result), indent=2) + "\n"


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
