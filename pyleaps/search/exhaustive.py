"""The exact search: state its task, have the tree searched, and read off the board."""

from dataclasses import replace

import numpy as np

from pyleaps.algebra.dependence import repeated_columns
from pyleaps.algebra.problem import Problem
from pyleaps.errors import PyleapsError
from pyleaps.search.dispatch import search_tree
from pyleaps.search.frontier import Frontier
from pyleaps.search.goal import Found, Goal
from pyleaps.search.kernel.layout import (
    FREE,
    HI,
    LO,
    OUT,
    Board,
    States,
    Task,
    has_plain_columns,
    new_board,
    new_task,
)
from pyleaps.search.schedule import Schedule
from pyleaps.search.stepwise import forward

MOST_COLUMNS = 10_000  # a worker holds several square matrices of this side


def exhaustive(problem: Problem, goal: Goal, schedule: Schedule) -> Found:
    if problem.n_columns > MOST_COLUMNS:
        raise PyleapsError(
            f'method: "exhaustive" takes at most {MOST_COLUMNS:,} columns, not {problem.n_columns:,}. '
            'Use "forward" or "seqrep".'
        )
    task = new_task(problem, goal)
    board = new_board(task, goal.nbest)
    frontier = Frontier(task, board, _root(problem, goal, task))
    if schedule.time_limit is not None and not has_plain_columns(task):
        # The kernel's own start knows no constraints, and time may run out before the tree reaches a size.
        path = forward(problem, replace(goal, nbest=1, nested=True)).subsets
        frontier.offer(
            np.array([np.isin(range(goal.n_units), subset) for subset in path]).reshape(-1, goal.n_units)
        )
    search_tree(frontier, schedule)
    return _read(board)


def _root(problem: Problem, goal: Goal, task: Task) -> States:
    """Every unit is free, unless it or one that it needs has nothing to add."""
    is_empty = ~np.logical_or.reduceat(task.columns.any(axis=1), task.starts)[:-1]
    is_out = is_empty | np.append(is_empty, False)[task.needs].any(axis=1)
    if goal.nbest == 1 and has_plain_columns(task) and problem.most_rank < problem.n_columns:
        # A copy can only lose a tie to its original, and each would double the tree.
        is_out |= repeated_columns(problem.r[:, :-1], problem.noise[:-1])
    root = np.empty((1, len(is_out) + 2), dtype=np.int32)
    root[0, :LO] = np.where(is_out, OUT, FREE)
    root[0, LO], root[0, HI] = task.fewest_units, np.sort(task.weights)[::-1][: task.most_units].sum()
    return root


def _read(board: Board) -> Found:
    slots = np.arange(len(board.order))[:, None]
    slots, places = np.nonzero(board.entries["score"][slots, board.order] < np.inf)
    kept = slots, board.order[slots, places]
    entries, lowest = board.entries[kept], board.unproven[slots]
    scores, gaps = entries["score"], np.zeros(len(entries))
    is_unproven = lowest < scores
    with np.errstate(divide="ignore"):
        gaps[is_unproven] = scores[is_unproven] / lowest[is_unproven] - 1
    subsets = [tuple(members.nonzero()[0].tolist()) for members in board.members[kept]]
    return Found(subsets, entries["rss"], entries["rank"], gaps)
