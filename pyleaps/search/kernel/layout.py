"""The arrays that the kernel works on: a fixed task, a board of results and a stack of nodes."""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyleaps.algebra.problem import Problem
from pyleaps.arrays import Bools, Floats, Ints
from pyleaps.search.goal import Goal
from pyleaps.search.kernel.lanes import WIDTH
from pyleaps.search.kernel.scratch import N_INTEGERS, N_REALS
from pyleaps.search.ties import exact_fit_rss

# A node is stated in one row: what became of each unit, then the ends of its window of sizes.
States = NDArray[np.int32]
FREE, IN, OUT = 0, 1, 2
LO, HI = -2, -1
NONE = -1  # in place of a position

# Rows of `Stack.vectors`. ADD and DROP also name a frame's two views.
ADD, DROP, ADD_DIAGONAL, DROP_DIAGONAL, DUAL, DOUBT = range(6)

Record = np.record
Records = NDArray[np.void]

STACK_BYTES = 16e6  # deeper searches set their oldest frames aside as open nodes


class Task(NamedTuple):
    columns: Floats  # (m + 1, padded rows): the triangle's columns, y last
    noise: Floats  # (m + 1,)
    n_rows: int
    exact_fit: float  # an RSS below this counts as zero
    starts: Ints  # (units + 1,)
    weights: Ints  # (units,) what each adds to a size: 1, or its width under a penalty
    needs: Ints  # (units, most needed), padded with -1
    fewest_units: int
    most_units: int
    is_penalised: bool  # then all sizes compete for the board's slot 0; otherwise each has its own
    scale: Floats  # (sizes,) score = rss * scale + shift
    shift: Floats
    tolerance: float


class Board(NamedTuple):
    """The best subsets so far, and the RSS that a subset of each size must beat."""

    entries: Records  # (slots, nbest)
    members: Bools  # (slots, nbest, units)
    order: Ints  # (slots, nbest) the entries from best to worst
    n_kept: Ints  # (slots,)
    unproven: Floats  # (slots,) the lowest score that a subset given up under the tolerance could have
    ceiling: Floats  # (sizes,) an RSS from here up is worse than the worst kept
    tie: Floats  # (sizes,) from here up it can at best tie
    doubt: Floats  # (sizes,) from here up it can at best tie or gain less than the tolerance


ENTRY = np.dtype(
    (
        Record,
        [
            ("grade", "f8"),  # of the score; see ties.py
            ("score", "f8"),
            ("rss", "f8"),
            ("width", "i8"),  # the subset's size
            ("rank", "i8"),
            ("key", "i8"),  # a hash of its units
        ],
    )
)

NODE = np.dtype(
    (
        Record,
        [
            ("rss", "f8"),  # at most the RSS of the fixed units
            ("full", "f8"),  # at most the RSS of the fixed and free units together
            ("refresh_at", "f8"),  # when the clock passes this, rebuild the views
            ("price", "f8"),  # see joint.py; 0 until the node has a dual
            ("k", "i8"),  # the size of the fixed units
            ("top", "i8"),  # the size of the fixed and free units together
            ("n_fixed", "i8"),  # units
            ("n_free", "i8"),  # units
            ("m", "i8"),  # free columns
            ("aliased", "i8"),  # how far a subset's rank may fall short of its size
            ("is_tied", "?"),  # whether a size stays open only for a subset that might win a tie
        ],
    )
)


class Stack(NamedTuple):
    """One worker's frames, used as a ring, and its scratch space."""

    nodes: Records  # (frames,)
    states: States  # (frames, units + 2)
    units: Ints  # (frames, m) the unit of the free column in each position
    matrices: Floats  # (2 frames, strips, m, WIDTH); see views.py
    places: Ints  # (frames, 2) which of the matrices holds each view
    vectors: Floats  # (frames, 6, padded m)
    clock: Floats  # (1,) work done, in matrix entries visited

    trial: States  # (units + 2,) a subset on its way to the board
    work: Floats  # (m + 1, padded rows) columns being made triangular
    inverse: Floats  # (m + 1, padded rows)
    block: Floats  # (widest unit, widest unit + 1)
    spare: Floats  # one more matrix
    reals: Floats  # rows of m + 1 or more; see scratch.py
    integers: Ints


def new_task(problem: Problem, goal: Goal) -> Task:
    rows, m = len(problem.r), problem.n_columns
    columns = _aligned(m + 1, _padded(rows))
    columns[:, :rows] = problem.r.T
    needs = np.full((goal.n_units, max(map(len, goal.needs or [()]))), -1, dtype=np.int64)
    for unit, needed in enumerate(goal.needs or ()):
        needs[unit, : len(needed)] = needed
    starts, penalty = np.array(goal.starts, dtype=np.int64), goal.penalty
    return Task(
        columns=columns,
        noise=np.array(problem.noise),
        n_rows=rows,
        exact_fit=exact_fit_rss(problem),
        starts=starts,
        weights=np.diff(starts) if penalty else np.ones(goal.n_units, dtype=np.int64),
        needs=needs,
        fewest_units=int(goal.smallest),
        most_units=int(goal.largest),
        is_penalised=penalty is not None,
        scale=np.array(penalty.scale, dtype=float) if penalty else np.ones(goal.largest + 1),
        shift=np.array(penalty.shift, dtype=float) if penalty else np.zeros(goal.largest + 1),
        tolerance=float(goal.tolerance),
    )


def new_board(task: Task, nbest: int) -> Board:
    slots = 1 if task.is_penalised else len(task.scale)
    entries = np.zeros((slots, nbest), dtype=ENTRY)
    entries["grade"] = entries["score"] = np.inf
    return Board(
        entries,
        np.zeros((slots, nbest, len(task.weights)), dtype=bool),
        np.tile(np.arange(nbest, dtype=np.int64), (slots, 1)),
        np.zeros(slots, dtype=np.int64),
        np.full(slots, np.inf),
        *np.full((3, len(task.scale)), np.inf),
    )


def new_stack(task: Task) -> Stack:
    m, n_units, frames = len(task.columns) - 1, len(task.weights), n_frames(task)
    widest = int(np.diff(task.starts).max(initial=1))
    matrix = (_padded(m) // WIDTH, m, WIDTH)
    return Stack(
        nodes=np.zeros(frames, dtype=NODE),
        states=np.zeros((frames, n_units + 2), dtype=np.int32),
        units=np.zeros((frames, m), dtype=np.int64),
        matrices=_aligned(2 * frames, *matrix),
        places=np.arange(2 * frames, dtype=np.int64).reshape(frames, 2),
        vectors=_aligned(frames, 6, _padded(m)),
        clock=np.zeros(1),
        trial=np.zeros(n_units + 2, dtype=np.int32),
        work=_aligned(*task.columns.shape),
        inverse=_aligned(*task.columns.shape),
        block=np.zeros((widest, widest + 1)),
        spare=_aligned(*matrix),
        reals=_aligned(N_REALS, _padded(m + 2)),
        integers=np.zeros((N_INTEGERS, m + 1), dtype=np.int64),
    )


def has_plain_columns(task: Task) -> bool:
    """Whether every unit is one column that needs no other."""
    return len(task.weights) == len(task.columns) - 1 and not task.needs.size


def n_frames(task: Task) -> int:
    room = int(STACK_BYTES / (16 * len(task.columns) ** 2))
    return min(task.most_units + 2, max(room, 6))


def stack_bytes(task: Task) -> int:
    return 8 * (2 * n_frames(task) + 1) * len(task.columns) ** 2 + 2 * task.columns.nbytes


def _padded(length: int) -> int:
    return -(-length // WIDTH) * WIDTH


def _aligned(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no lanes straddle two."""
    size = prod(shape)
    buffer = np.zeros(size + WIDTH)
    skip = -buffer.ctypes.data // 8 % WIDTH
    return buffer[skip : skip + size].reshape(shape)
