"""Choosing a share of some items by weight, as a mixed-integer programme that HiGHS solves.

A first solve finds how close to the share any choice can come. A second stays within `TOLERANCE` of
that, and evens out everything else. Both are bounded by nodes and never by time, so the answer is
the same on a slow machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp

# Half a point, less a margin for the solver's rounding.
TOLERANCE = 0.0049

_MAX_NODES = 2000

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Wish:
    """That the chosen items' `amounts` add up to between `low` and `high`. Each unit missed has a `cost`."""

    amounts: Vector
    low: float = -np.inf
    high: float = np.inf
    cost: float = 1


def share_of(amounts: Vector, share: float, cost: float = 1) -> Wish:
    return Wish(amounts / amounts.sum(), share, share, cost)


def choose(
    weights: Vector, share: float, bounds: Bounds, wishes: Sequence[Wish], rules: Sequence[Wish] = ()
) -> NDArray[np.bool_]:
    """Say which items to take. `bounds` fixes some as taken or left, and `rules` are never broken."""
    balance = share_of(weights, share)
    closest, proven_miss = _solve([balance], rules, bounds, gap=0.0002)
    assert closest is not None
    allowed = max(abs(float(balance.amounts @ closest) - share), proven_miss + TOLERANCE)
    near = Wish(balance.amounts, share - allowed, share + allowed)
    evened, _ = _solve([balance, *wishes], [near, *rules], bounds, gap=0.01)
    return closest if evened is None else evened


def _solve(
    wishes: Sequence[Wish], rules: Sequence[Wish], bounds: Bounds, gap: float
) -> tuple[NDArray[np.bool_] | None, float]:
    """Return a choice whose cost is within `gap` of the least, and a cost that no choice can beat."""
    items, rows = len(bounds.lb), [*wishes, *rules]
    # After the items come each wish's shortfall and excess. The last variable is a constant 1, which
    # keeps the solver's relative gap meaningful where the least cost is zero.
    slack = np.eye(len(rows), len(wishes))
    matrix = np.column_stack([[row.amounts for row in rows], slack, -slack, np.zeros(len(rows))])
    costs = [wish.cost for wish in wishes] * 2
    result = milp(
        np.r_[np.zeros(items), costs, 1],
        integrality=np.arange(matrix.shape[1]) < items,
        bounds=Bounds(np.r_[bounds.lb, np.zeros(len(costs)), 1], np.r_[bounds.ub, [np.inf] * len(costs), 1]),
        constraints=LinearConstraint(matrix, [row.low for row in rows], [row.high for row in rows]),
        options={"mip_rel_gap": gap, "node_limit": _MAX_NODES, "presolve": False},
    )
    if result.x is None:
        return None, 0
    return result.x[:items] > 0.5, result.mip_dual_bound - 1
