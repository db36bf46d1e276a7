"""A lower bound on the cost of dropping any set of free units, as a sum of one share for each.

Take any vector v, the *dual*, and any positive vector p, the *doubts*. The diagonal matrix C with
`C_j = sum_i |V_ij| p_i / p_j` covers V, in that `C - V` has no negative eigenvalue. It follows that
dropping a set D costs at least

    v'Vv - v'Cv + the sum over j in D of (b - Vv + Cv)_j^2 / C_j.

`share_out` computes this. `refine` only moves v and p to where the bound is tighter, so nothing that it
does can make a result wrong. Children inherit both, and the refinement goes on down the tree.
"""

from math import sqrt

from pyleaps.search.kernel.lanes import WIDTH, Lanes, if_less, leading, load, root, spread, store, total
from pyleaps.search.kernel.layout import DOUBT, DUAL, HI, LO, Stack, Task
from pyleaps.search.kernel.marks import called, inlined
from pyleaps.search.kernel.rebuild import rounding_share
from pyleaps.search.kernel.scratch import DRAG, JOINT, OVERLAP, PULL, RANK, RECIPROCAL, SHARE, SINGLE, SORTED
from pyleaps.search.kernel.terms import FreeUnits
from pyleaps.search.kernel.views import strip

# These steer the refinement. The size of the tree changes little within a factor of two of each.
AIM = 0.3  # where in the window the bound is made tight, from its lower end
FULL_STEP, CAUTION = 0.8, 0.4
LEAST_DRAG, LEAST_DOUBT = 0.03, 0.006  # as shares of the root of the price
MOST_REPRICING = 1.6
COLUMN_ROUNDS, TERM_ROUNDS = 8, 2  # to start with; whole terms start afresh at every node


@called
def share_out(task: Task, stack: Stack, frame: int, free: FreeUnits) -> None:
    """Fill the row JOINT with the bound for each number of drops, and leave what `refine` needs."""
    node, n, reals = stack.nodes[frame], free.n, stack.reals
    dual, doubts, reciprocals = stack.vectors[frame, DUAL], stack.vectors[frame, DOUBT], reals[RECIPROCAL]
    slack, rounding = spread(0.0), rounding_share(task)
    for j in range(0, n, WIDTH):
        moved = reach = squares = spread(0.0)
        for i in range(n):
            entries = strip(free.drop.matrix, i, j)
            moved = moved + entries * dual[i]
            reach = reach + abs(entries) * doubts[i]
            squares = squares + entries * entries * reciprocals[i]
        v, p, diagonal = load(dual, j), load(doubts, j), load(free.drop.diagonal, j)
        cover, rest = reach / p * (1 + 2 * rounding), load(free.drop.vector, j) - moved
        slack = slack + leading(v * (cover * v * (1 + rounding) - moved), n - j, 0.0)
        dropped = rest + cover * v
        store(reals[SHARE], j, (1 - rounding) * dropped * dropped / (cover * load(free.weights, j)))

        scale = root(load(reciprocals, j))
        store(reals[PULL], j, (rest + diagonal * v) * scale)
        store(reals[DRAG], j, (reach - diagonal * p) * scale)
        store(reals[OVERLAP], j, squares * load(reciprocals, j) - 1.0)

    _sort(stack, free, node.top - node.k)
    joint = reals[JOINT]
    joint[0] = node.full - total(slack)
    for d in range(node.top - stack.states[frame, LO]):
        joint[d + 1] = joint[d] + reals[SORTED, d]


@called
def start(task: Task, stack: Stack, frame: int, free: FreeUnits) -> None:
    """Give a node that has inherited nothing a price, a dual and doubts."""
    node, reals, drops = stack.nodes[frame], stack.reals, _aimed_drops(stack, frame)
    for j in range(0, free.n, WIDTH):
        store(reals[SHARE], j, load(reals[SINGLE], j) / load(free.weights, j))
    _sort(stack, free, node.top - node.k)
    node.price = (reals[SORTED, drops - 1] + reals[SORTED, drops]) / 2 + 1e-100
    for j in range(0, free.n, WIDTH):
        reciprocal = load(reals[RECIPROCAL], j)
        alone = load(free.drop.vector, j) * reciprocal
        store(stack.vectors[frame, DUAL], j, if_less(load(reals[SHARE], j), node.price, 0.5 * alone, 0.0))
        store(stack.vectors[frame, DOUBT], j, abs(alone) + LEAST_DOUBT * root(node.price * reciprocal))
    for _ in range(COLUMN_ROUNDS if node.m == node.n_free else TERM_ROUNDS):
        share_out(task, stack, frame, free)
        refine(stack, frame, free)


@called
def refine(stack: Stack, frame: int, free: FreeUnits) -> None:
    """Let each unit be dropped in part, at a price for staying that makes the parts add up to the drops.

    With the other units held still, a unit's best part, dual and doubt have a closed form.
    """
    node, reals = stack.nodes[frame], stack.reals
    dual, doubts = stack.vectors[frame, DUAL], stack.vectors[frame, DOUBT]
    least = sqrt(node.price)
    parts = slope = spread(0.0)
    for j in range(0, free.n, WIDTH):
        weight, drag = load(free.weights, j), load(reals[DRAG], j) + LEAST_DRAG * least
        part, spread_of_part, reciprocal = _part(abs(load(reals[PULL], j)), drag, node.price * weight)
        parts = parts + leading(weight * part, free.n - j, 0.0)
        change = weight * spread_of_part
        slope = slope + leading(2.0 * change * change * reciprocal, free.n - j, 0.0)
    newton = node.price + (_aimed_drops(stack, frame) - 0.5 - total(parts)) / (total(slope) + 1e-300)
    node.price = min(max(newton, node.price / MOST_REPRICING, 1e-100), node.price * MOST_REPRICING)

    for j in range(0, free.n, WIDTH):
        pull, drag = load(reals[PULL], j), load(reals[DRAG], j) + LEAST_DRAG * least
        part, spread_of_part, _ = _part(abs(pull), drag, node.price * load(free.weights, j))
        scale = root(load(reals[RECIPROCAL], j))
        v = (part * abs(pull) - drag * spread_of_part) * if_less(pull, 0.0, 0.0 - scale, scale)
        p = (abs(spread_of_part * abs(pull) - drag * (1.0 - part)) + LEAST_DOUBT * least) * scale
        step = FULL_STEP / (1.0 + CAUTION * load(reals[OVERLAP], j))
        store(dual, j, load(dual, j) + step * (v - load(dual, j)))
        store(doubts, j, load(doubts, j) + FULL_STEP * (p - load(doubts, j)))


@inlined
def _part(pull: Lanes, drag: Lanes, price: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The x that minimises `(pull sqrt(x) - drag sqrt(1 - x))^2 - price x`, and `sqrt(x (1 - x))`.

    That is the lower eigenvector of a 2 x 2 matrix. Last comes 1 over the gap between its eigenvalues.
    """
    difference, product = pull * pull - price - drag * drag, pull * drag
    reciprocal = 1.0 / root(difference * difference + 4.0 * product * product + 1e-300)
    return 0.5 - 0.5 * difference * reciprocal, product * reciprocal, reciprocal


@inlined
def _aimed_drops(stack: Stack, frame: int) -> int:
    state = stack.states[frame]
    return stack.nodes[frame].top - int(state[LO] + AIM * (state[HI] - state[LO]) + 0.5)


@inlined
def _sort(stack: Stack, free: FreeUnits, length: int) -> None:
    """Put the shares in ascending order in the row SORTED, each repeated as often as its weight.

    Counting what lies below each value needs no branches, which beats comparison sorts at these lengths.
    """
    shares = stack.reals[SHARE]
    ranked, ranks = stack.reals[SORTED], stack.reals[RANK]
    for j in range(0, free.n, WIDTH):
        store(shares, j, if_less(0.0, load(shares, j), load(shares, j), 0.0))  # no NaN may take a rank
    for j in range(0, length, WIDTH):
        store(ranked, j, spread(0.0))
    for j in range(0, free.n, WIDTH):
        lanes, below = load(shares, j), spread(0.0)
        for i in range(free.n):
            below = if_less(shares[i], lanes, below + free.weights[i], below)
        store(ranks, j, below)
    for j in range(free.n):
        ranked[int(ranks[j])] = shares[j]
    highest = 0.0
    for d in range(length):
        highest = ranked[d] = max(highest, ranked[d])
