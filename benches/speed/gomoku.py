"""Gomoku's search, proofs and board, beside Rapfi, release 0.1.0 and arrays."""

import re
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from programs import Peers, Programs
from tables import Comparison, Table, Unit, comparison_table
from timing import criterion_rate, in_turn, last_json, named_samples

OPENINGS = 9


def our_node_rate(program: Path, openings: Iterator[str]) -> float:
    analysis = last_json(program, "gomoku", "analyze", next(openings), "--time", 1, "--threads", 1)
    return float(analysis["nodes"] / analysis["seconds"])


def rapfi_node_rate(program: Path, openings: Iterator[str]) -> float:
    points = re.findall(r"([a-o])(\d+)", next(openings))
    stones = [
        f"{ord(column) - ord('a')},{int(row) - 1},{1 + (len(points) - ply) % 2}"
        for ply, (column, row) in enumerate(points)
    ]
    settings = [f"INFO max_memory {64 << 20}", "START 15", "INFO timeout_match 0", "INFO timeout_turn 1000"]
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rapfi:
        assert rapfi.stdin and rapfi.stdout
        print(*settings, "BOARD", *stones, "DONE", sep="\n", file=rapfi.stdin, flush=True)
        [(digits, scale)] = next(
            filter(None, (re.findall(r"Speed (\d+)([KM]?)", line) for line in rapfi.stdout))
        )
        rapfi.kill()
    return int(digits) * {"": 1.0, "K": 1e3, "M": 1e6}[scale]


def search_and_proofs(programs: Programs, peers: Peers) -> list[Table]:
    openings = (peers.data / "gomoku/openings/balanced-15.txt").read_text().split()
    ours, rapfi, release = in_turn(
        partial(our_node_rate, programs.dawnstone, iter(openings)),
        partial(rapfi_node_rate, peers.rapfi, iter(openings)),
        partial(our_node_rate, peers.release, iter(openings)),
        rounds=OPENINGS,
    )
    proved = named_samples(programs.bench("rapfi"), peers.rapfi, peers.data / "gomoku/psq")
    lanes, array = in_turn(
        *(
            partial(criterion_rate, programs.bench("gomoku"), f"gomoku/make, check and undo/{board}")
            for board in ("bit lanes", "array, from the move")
        ),
        rounds=3,
    )
    proofs = "Wins proved in 1 s, of 200, by"
    rows = [
        Comparison("Nodes", "Rapfi", Unit.PER_SECOND, ours, rapfi, "Gomoku nodes, against Rapfi (classical)"),
        Comparison("Nodes", "0.1.0", Unit.PER_SECOND, ours, release, "Gomoku nodes, against release 0.1.0"),
        Comparison(
            f"{proofs} `analyze`",
            "Rapfi",
            Unit.COUNT,
            proved["analyze"],
            proved["Rapfi"],
            "Gomoku wins proved in 1 s, against Rapfi (classical)",
        ),
        Comparison(f"{proofs} `solve`", "Rapfi", Unit.COUNT, proved["solve"], proved["Rapfi"]),
        Comparison(
            "Make, win check and undo", "An array, scanned from the move", Unit.PER_SECOND, lanes, array
        ),
    ]
    return [comparison_table("gomoku", rows)]
