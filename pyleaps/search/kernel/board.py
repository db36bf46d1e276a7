"""Keeping the best subsets, and telling when a bound rules a size out."""

from math import inf

from pyleaps.search.kernel.layout import FREE, IN, Board, Stack, States, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.reflections import score
from pyleaps.search.ties import grade, grade_start

called(grade)
called(grade_start)

MOST_RECALLED = 1000  # entries looked through to spare scoring a subset twice


@inlined
def is_closed(task: Task, board: Board, stack: Stack, frame: int, size: int, bound: float) -> bool:
    """Whether a node can give up a size for which none of its subsets has an RSS below `bound`."""
    rank = max(size - stack.nodes[frame].aliased, 0)
    if bound >= board.ceiling[rank]:
        return True
    return bound >= board.doubt[rank] and _is_near_enough(task, board, stack, frame, size, rank, bound)


@called
def _is_near_enough(
    task: Task, board: Board, stack: Stack, frame: int, size: int, rank: int, bound: float
) -> bool:
    slot = _slot(task, size)
    if bound >= board.tie[rank]:
        worst = board.order[slot, -1]
        if _compare(task, board, stack.states[frame], size, size - stack.nodes[frame].k, slot, worst) >= 0:
            return True
        stack.nodes[frame].is_tied = True
    bound = max(bound, 0.0)
    if task.tolerance == inf or (task.tolerance > 0 and bound * (1 + task.tolerance) >= board.ceiling[rank]):
        board.unproven[slot] = min(board.unproven[slot], bound * task.scale[rank] + task.shift[rank])
        return True
    return False


@called
def offer(task: Task, board: Board, stack: Stack) -> None:
    """Score the subset in `stack.trial`, and keep it if it is allowed and among the best."""
    trial = stack.trial
    size = _allowed_size(task, trial)
    if size < 0:
        return
    slot = _slot(task, size)
    order, entries = board.order[slot], board.entries[slot]
    worst = order[-1]
    if entries[worst].score == 0 and _compare(task, board, trial, size, 0, slot, worst) >= 0:
        return
    key = _key(task, trial)
    for kept in range(min(board.n_kept[slot], MOST_RECALLED)):
        if entries[kept].key == key and _compare(task, board, trial, size, 0, slot, kept) == 0:
            return
    rss, rank = score(task, stack, trial)
    if rank < 0:
        return
    rss = rss if rss > task.exact_fit else 0.0
    value = rss * task.scale[rank] + task.shift[rank] if task.is_penalised else rss
    level = grade(value)

    place, stop = 0, board.n_kept[slot]
    while place < stop:
        middle = (place + stop) // 2
        other = order[middle]
        if level == entries[other].grade:
            after = _compare(task, board, trial, size, 0, slot, other)
            if after == 0:
                return
        else:
            after = 1 if level > entries[other].grade else -1
        place, stop = (middle + 1, stop) if after > 0 else (place, middle)
    if place == len(order):
        return

    end = min(board.n_kept[slot], len(order) - 1)
    board.n_kept[slot], spare = end + 1, order[end]
    for i in range(end, place, -1):
        order[i] = order[i - 1]
    order[place] = spare
    new = entries[spare]
    new.grade, new.score, new.rss, new.width, new.rank, new.key = level, value, rss, size, rank, key
    for unit in range(len(task.weights)):
        board.members[slot, spare, unit] = trial[unit] == IN
    _set_ceilings(task, board, slot)


@inlined
def _slot(task: Task, size: int) -> int:
    return 0 if task.is_penalised else size


@inlined
def _key(task: Task, trial: States) -> int:
    key = 0
    for unit in range(len(task.weights)):
        key = (key * 31 + int(trial[unit] == IN)) & 0xFFFF_FFFF
    return key


@inlined
def _allowed_size(task: Task, trial: States) -> int:
    """The subset's size, or -1 if it lacks a unit that it needs, or has too few or too many."""
    size = n_units = 0
    for unit in range(len(task.weights)):
        if trial[unit] == IN:
            size, n_units = size + task.weights[unit], n_units + 1
            for i in range(task.needs.shape[1]):
                if task.needs[unit, i] >= 0 and trial[task.needs[unit, i]] != IN:
                    return -1
    return size if task.fewest_units <= n_units <= task.most_units else -1


@called
def _compare(task: Task, board: Board, state: States, size: int, room: int, slot: int, kept: int) -> int:
    """Negative, zero or positive as a subset comes before, is, or comes after a kept one in a tie.

    The subset is the units that are IN, and the earliest FREE ones that fit into `room`.
    """
    if size != board.entries[slot, kept].width:
        return size - board.entries[slot, kept].width
    for unit in range(len(task.weights)):
        is_taken = state[unit] == IN
        if state[unit] == FREE and task.weights[unit] <= room:
            is_taken, room = True, room - task.weights[unit]
        if is_taken != board.members[slot, kept, unit]:
            return -1 if is_taken else 1
    return 0


@inlined
def _set_ceilings(task: Task, board: Board, slot: int) -> None:
    worst = board.entries[slot, board.order[slot, -1]]
    if worst.score == inf:
        return
    worse = grade_start(worst.grade + 1) * (1 + 1e-13)
    # Bounds fall a little short of the truth, and would otherwise fail to prune true ties.
    tied = min(grade_start(worst.grade), worst.score - min(1e-12, 1e-9 * worst.score))
    for size in range(slot, len(task.scale) if task.is_penalised else slot + 1):
        ceiling = (worse - task.shift[size]) / task.scale[size]
        tie = (tied - task.shift[size]) / task.scale[size]
        board.ceiling[size] = max(ceiling, 2 * task.exact_fit) if ceiling > 0 else -inf
        board.tie[size] = tie if tie > 0 else -inf
        board.doubt[size] = min(
            board.tie[size], ceiling / (1 + task.tolerance) if task.tolerance < inf else -inf
        )
