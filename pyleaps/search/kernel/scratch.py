"""The rows of a stack's scratch space. Each has one use, so no step can spoil another's."""

# Rows of `Stack.reals`.
(
    PIVOT_ROWS,  # views.py: two rows, one for each view
    _,
    COEFFICIENT,  # reflections.py, by place in `Stack.work`
    IS_TANGLED,  # whether a column takes part in a dependence
    VIA_ROW,  # scans.py
    PAIR_VECTOR,
    MINOR,
    OWN_VECTOR,  # seeds.py and terms.py: the view on `Stack.spare`
    OWN_DIAGONAL,
    OWN_ROW,
    SIGN,  # seeds.py: -1 for a column in the subset, else 1
    SWAP_GAIN,
    WEIGHT,  # terms.py, and from here on by free unit
    ONE,
    GAIN,
    COMBINATION,
    SINGLE,  # bounds.py: the cost of dropping a unit alone
    RECIPROCAL,  # joint.py: of the diagonal
    SHARE,  # a unit's share of the joint cost, per unit of size
    PULL,  # the root of what it would cost on top of the likely drops, with a sign
    DRAG,  # how much the other units' doubts weigh on it
    OVERLAP,  # the sum of its squared correlations with them, which shortens its steps
    RANK,
    SORTED,  # by d: the d-th smallest share
    JOINT,  # by d: the joint bound for d drops
    PRIORITY,  # branching.py
    INHERITED,
    N_REALS,
) = range(28)

# Rows of `Stack.integers`.
(
    SOURCE,  # reflections.py, by place in `Stack.work`: the task's column
    UNIT,
    DEPTH,  # the rows that it fills
    PIVOT,  # the row of its pivot, or -1 if it is dependent
    OWNER,  # by row: the place of the column with its pivot there
    IDS,  # terms.py: the free units
    STARTS,
    POSITIONS,
    N_INTEGERS,
) = range(9)
