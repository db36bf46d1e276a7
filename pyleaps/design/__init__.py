"""From data to named columns: R's formula language, frames of any kind, and the choice of rows."""

from pyleaps.design.choice import RowChoice
from pyleaps.design.formula_design import from_formula, model_matrix
from pyleaps.design.frames import check_alignment
from pyleaps.design.matrix_design import from_matrix
from pyleaps.design.recipe import Design, Rows

__all__ = ["Design", "RowChoice", "Rows", "check_alignment", "from_formula", "from_matrix", "model_matrix"]
