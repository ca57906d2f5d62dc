"""State-space search beside the `pathfinding` crate, and semantic networks beside a fixed-step simulation."""

from functools import partial

from programs import Peers, Programs
from tables import Comparison, Table, Unit, comparison_table
from timing import criterion_seconds, in_turn

TILES = {
    "a_star/4x4": ("A*, 20 boards of 4×4 tiles", "A* on sliding tiles, against the pathfinding crate"),
    "a_star/3x3": ("A*, 200 boards of 3×3", None),
    "ida_star/4x4": ("IDA*, the 4×4 boards", None),
    "ida_star/3x3": ("IDA*, the 3×3 boards", None),
}
BRIDGES = [("None", 16), ("Torch", 16), ("Order", 16), ("Order", 30), ("Order", 128)]
LOADS = {
    "default decay": "Default decay: a node is active for 4.6 s",
    "fast decay": "Decay 100: a node is active for 46 ms",
}


def statespace_and_semantic(programs: Programs, _: Peers) -> list[Table]:
    search = partial(criterion_seconds, programs.bench("statespace"))
    tiles = []
    for group, (work, headline) in TILES.items():
        times = in_turn(
            partial(search, f"{group}/dawnstone"), partial(search, f"{group}/pathfinding"), rounds=3
        )
        tiles.append(Comparison(work, "`pathfinding`", Unit.SECONDS, *times, headline))
    bridges = [
        [str(people), f"`{pruning.lower()}`", Unit.SECONDS.show([search(f"bridge/{pruning}/{people}")])]
        for pruning, people in BRIDGES
    ]

    simulate = partial(criterion_seconds, programs.bench("semantic"))
    networks = []
    for load, work in LOADS.items():
        times = in_turn(
            partial(simulate, f"{load}/dawnstone"), partial(simulate, f"{load}/fixed step"), rounds=3
        )
        networks.append(Comparison(work, "Fixed steps", Unit.SECONDS, *times))
    return [
        comparison_table("tiles", tiles),
        Table("bridge", ["People on the bridge", "`--prune`", "Time for A*"], bridges),
        comparison_table("semantic", networks),
    ]
