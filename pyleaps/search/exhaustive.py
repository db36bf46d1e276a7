"""The exact search: state its task, have the tree searched, and read off the board."""

import numpy as np

from pyleaps.algebra.problem import Problem
from pyleaps.errors import PyleapsError
from pyleaps.search.dispatch import search_tree
from pyleaps.search.frontier import Frontier
from pyleaps.search.goal import Found, Goal
from pyleaps.search.kernel.layout import Board, new_board, new_task
from pyleaps.search.schedule import Schedule

MOST_COLUMNS = 10_000  # a worker holds several square matrices of this side


def exhaustive(problem: Problem, goal: Goal, schedule: Schedule) -> Found:
    if problem.n_columns > MOST_COLUMNS:
        raise PyleapsError(
            f'method: "exhaustive" takes at most {MOST_COLUMNS:,} columns, not {problem.n_columns:,}. '
            'Use "forward" or "seqrep".'
        )
    task = new_task(problem, goal)
    board = new_board(task, goal.nbest)
    search_tree(Frontier(task, board), schedule)
    return _read(board)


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
