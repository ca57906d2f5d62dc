"""The fitness kernels beside plain code and release 0.1.0, and each SIMD tier beside the others."""

import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from programs import Peers, Programs
from tables import Comparison, Table, Unit, comparison_table
from timing import criterion_rate, in_turn, last_json

COEVOLUTION = """
games = 600_000
[encoding.tuples]
symmetric = true
shapes = ["a1 b1 c1 d1", "a1 b2 c3 d4", "a1 b1 a2 b2"]
[optimizer.strategy]
[fitness]
opponents = ["population", "hall-of-fame"]
games = 512
"""

BENCHMARKS = {
    "playouts": "Random games of Othello",
    "fitness": "Fitness games",
    "perft": "Perft leaves",
    "search": "Othello's midgame nodes",
    "solve": "Othello's solver nodes",
    "gomoku-search": "Gomoku's nodes",
}


def supported_tiers(program: Path) -> list[str]:
    """The best is first."""

    def runs(tier: str) -> bool:
        command = [str(program), "othello", "perft", "1"]
        return subprocess.run(command, env={"DAWNSTONE_SIMD": tier}, capture_output=True).returncode == 0

    return list(filter(runs, ["avx512", "avx2", "portable"]))


def bench_rate(program: Path, name: str, tier: str, threads: int = 1) -> float:
    return float(last_json(program, "bench", name, "--threads", threads, DAWNSTONE_SIMD=tier)["per_second"])


def coevolution_rate(program: Path, tier: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "settings.toml")
        settings.write_text(COEVOLUTION)
        command = [
            "othello",
            "evolve",
            "--settings",
            str(settings),
            "--out",
            f"{folder}/run",
            "--threads",
            "1",
        ]
        started = time.perf_counter()
        summary = last_json(program, *command, "--seed", 1, DAWNSTONE_SIMD=tier)
        return float(summary["games"] / (time.perf_counter() - started))


def fitness(programs: Programs, peers: Peers) -> list[Table]:
    bench, native = programs.bench("fitness"), programs.bench("fitness", native=True)
    best, *others = supported_tiers(programs.dawnstone)
    rows = []
    for tier in [best, *others[:-1]]:
        local = in_turn(
            partial(criterion_rate, bench, "fitness/local", DAWNSTONE_SIMD=tier),
            partial(criterion_rate, native, "fitness/baseline"),
        )
        tuples = in_turn(
            partial(coevolution_rate, programs.dawnstone, tier),
            partial(coevolution_rate, peers.release, tier),
            rounds=3,
        )
        lines = in_turn(
            partial(criterion_rate, bench, "gomoku-fitness/lines", DAWNSTONE_SIMD=tier),
            partial(criterion_rate, native, "gomoku-fitness/baseline"),
        )
        headline = "Othello fitness games, against a plain loop" if tier == best else None
        rows += [
            Comparison(
                f"64×25 players, `{tier}`",
                "A loop over each window (native)",
                Unit.PER_SECOND,
                *local,
                headline,
            ),
            Comparison(f"Coevolving n-tuple networks, `{tier}`", "0.1.0", Unit.PER_SECOND, *tuples),
            Comparison(
                f"Gomoku players, `{tier}`", "An incremental array board (native)", Unit.PER_SECOND, *lines
            ),
        ]
    threads = in_turn(*(partial(bench_rate, programs.dawnstone, "fitness", best, count) for count in (2, 1)))
    rows.append(Comparison("64×25 players, two threads", "One thread", Unit.PER_SECOND, *threads))
    return [comparison_table("fitness", rows)]


def tiers(programs: Programs, _: Peers) -> list[Table]:
    names = supported_tiers(programs.dawnstone)
    rows = []
    for benchmark, work in BENCHMARKS.items():
        rates = in_turn(
            *(partial(bench_rate, programs.dawnstone, benchmark, tier) for tier in names), rounds=3
        )
        rows.append([work, *map(Unit.PER_SECOND.show, rates)])
    return [Table("tiers", ["`dawnstone bench`", *(f"`{tier}`" for tier in names)], rows)]
