"""State-space search: the cheapest way from a state to a goal, over your own functions.

>>> plan = search(1, lambda n: [(n + 1, 1), (n * 2, 2)], lambda n: n == 100)
>>> plan.states, plan.cost
([1, 2, 3, 6, 12, 24, 25, 50, 100], 13.0)
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias, TypeVar, get_args

from . import _native
from ._arguments import complaint, limits, one_of, whole

__all__ = ["Plan", "search"]

State = TypeVar("State", bound=Hashable)
Method: TypeAlias = Literal["a_star", "breadth_first", "greedy_best_first", "branch_and_bound", "ida_star"]


@dataclass(frozen=True)
class Plan(Generic[State]):
    """The result of a search. It is truthy if a path to a goal was found."""

    states: list[State]
    """The start, and then the state after each step. Empty if no way was found."""
    cost: float
    """The sum of the steps' costs. Infinite if no way was found."""
    expanded: int
    """How many times a state's transitions were asked for."""
    gave_up: str | None
    """Which limit ended the search, if one did. Branch and bound then gives its best plan so far."""

    def __bool__(self) -> bool:
        return bool(self.states)


def search(
    start: State,
    transitions: Callable[[State], Iterable[tuple[State, float]]],
    is_goal: Callable[[State], object],
    estimate: Callable[[State], float] | None = None,
    *,
    method: Method = "a_star",
    nodes: int | None = None,
    time: float | None = None,
    states: int = 10_000_000,
) -> Plan[State]:
    """Finds a way from `start` to a state that `is_goal`. States may be anything that can be hashed.

    `transitions` yields each next state with the cost of the step, which must not be negative. `estimate` is
    a heuristic for the remaining cost. If it is admissible (never too high), every method except
    ``"greedy_best_first"`` finds a cheapest plan.

    The search gives up after expanding `nodes` states, after `time` seconds, or when it holds `states`
    states. An exception from one of your functions ends the search, and is raised here.
    """
    for name, function in ("transitions", transitions), ("is_goal", is_goal), ("estimate", estimate or float):
        if not callable(function):
            raise TypeError(complaint(name, function, "a function"))
    one_of("method", method, *get_args(Method))
    bounds = limits(None, nodes, time)
    states = whole("states", states, 1, 2**32 - 1)
    return Plan(**_native.search(method, start, transitions, is_goal, estimate, bounds, states))
