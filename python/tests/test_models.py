"""State-space search and semantic networks."""

import itertools
import pickle
from pathlib import Path

import pytest
from dawnstone.semantic import Network
from dawnstone.statespace import search

TIMES = frozenset([1, 2, 5, 10])


def crossings(state):
    waiting, torch_is_here = state
    for size in 1, 2:
        for group in itertools.combinations(waiting if torch_is_here else TIMES - waiting, size):
            yield (waiting ^ set(group), not torch_is_here), max(group)


@pytest.mark.parametrize("method", ["a_star", "breadth_first", "branch_and_bound", "ida_star"])
def test_four_people_cross_the_bridge_in_17(method):
    plan = search(
        (TIMES, True),
        crossings,
        lambda state: not state[0],
        lambda state: max(state[0], default=0),
        method=method,
    )
    assert (plan.cost, len(plan.states), plan.gave_up) == (17, 6, None)


def test_no_plan_is_told_from_giving_up():
    assert search(0, lambda n: [((n + 2) % 10, 1)], lambda n: n == 7).gave_up is None
    for limit, reason in ({"nodes": 5}, "nodes"), ({"states": 5}, "memory"), ({"time": 0}, "time"):
        plan = search(0, lambda n: [(n + 1, 1)], lambda n: False, **limit)
        assert not plan
        assert reason in plan.gave_up


class Touchy:
    def __hash__(self):
        return 0

    def __eq__(self, other):
        raise LookupError("not comparable")


@pytest.mark.parametrize(
    ("start", "transitions", "error", "message"),
    [
        (0, lambda n: [(n + 1, 1 // (3 - n))], ZeroDivisionError, "zero"),
        (0, lambda n: [n + 1], TypeError, "transitions gave 1"),
        (0, lambda n: [([n], 1)], TypeError, "unhashable"),
        (0, lambda n: [(n + 1, -1)], ValueError, "below zero"),
        (0, None, TypeError, "transitions is None"),
        (Touchy(), lambda _: [(Touchy(), 1)], LookupError, "not comparable"),
    ],
)
def test_what_goes_wrong_in_a_search_is_raised(start, transitions, error, message):
    with pytest.raises(error, match=message):
        search(start, transitions, lambda _: False)


def test_a_network_pickled_in_mid_run_goes_on_alike():
    name = 'a "quoted" naïve 🐕'
    network = Network({name: {}, "B": {"gate_t": 0.8}}, [(name, "B", 0.9, 2)], stimuli=[{"node": name}])
    assert [event.node for event in network.run(1)] == [name]
    twin = pickle.loads(pickle.dumps(network))
    assert (twin.level(name), twin.links) == (network.level(name), [(name, "B", 0.9, 2)])
    events = network.run()
    assert events == twin.run()
    assert events[0] == (2, "B", "fire", 1)


def test_the_dog_learns_to_bark():
    dog = Network.load(Path(__file__).parents[2] / "examples/networks/dog.toml")
    assert dog.learn(300, seed=1)[-1].success == 1
    for sense in "hungry", "no_food", "owner":
        dog.stimulate(sense)
    assert "bark" in [event.node for event in dog.run(1)]


def test_a_bad_network_is_named():
    with pytest.raises(ValueError, match='"B"'):
        Network(["A"], [("A", "B")])
    with pytest.raises(ValueError, match=r"expected a number, in `nodes\.A\.gate_t`"):
        Network({"A": {"gate_t": "high"}})
    with pytest.raises(ValueError, match="unknown field `wolrd`"):
        Network(["A"], wolrd={})
    with pytest.raises(ValueError, match="no node"):
        Network(["A"]).stimulate("B")
    with pytest.raises(ValueError, match=r"no \[world\]"):
        Network(["A"]).learn(1)
