"""Othello's solver and move generation, beside Edax and release 0.1.0."""

import re
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from programs import Peers, Programs
from tables import Comparison, Table, Unit, comparison_table
from timing import criterion_rate, in_turn, last_json

# Edax's default, which all three programs get.
HASH_MEGABYTES = 57


def ask_edax(peers: Peers, flags: list[str], commands: str, result: str) -> tuple[float, str]:
    """The time that Edax reports on the first line that matches `result`, and that line."""
    command = [str(peers.edax), "-eval-file", str(peers.edax_weights), *flags]
    # Edax leaves files in its working folder.
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as edax,
    ):
        assert edax.stdin and edax.stdout
        # Its input stays open, since the end of it would cut the work short.
        print(commands, file=edax.stdin, flush=True)
        line = next(line for line in edax.stdout if re.search(result, line))
        edax.kill()
    [(minutes, seconds), *_] = re.findall(r"(\d+):(\d+\.\d+)", line)
    return 60 * int(minutes) + float(seconds), line


def solve_with_edax(peers: Peers, file: Path, threads: int) -> tuple[float, int]:
    seconds, line = ask_edax(peers, ["-n", str(threads), "-l", "60", "-solve", str(file)], "", "nodes in")
    return seconds, int(re.findall(r"(\d+) nodes in", line)[0])


def solve_with_dawnstone(program: Path, file: Path, threads: int) -> tuple[float, int]:
    """The command fails if a score differs from the file's."""
    total = last_json(
        program, "othello", "solve", "--file", file, "--threads", threads, "--hash", HASH_MEGABYTES
    )
    return total["seconds"], total["nodes"]


def solver(programs: Programs, peers: Peers) -> list[Table]:
    def problems(name: str) -> list[str]:
        return (peers.data / "othello" / name).read_text().splitlines()

    ffo = problems("fforum-40-59.obf")[:10]
    # A name, the problems, how many make a turn, the threads, and the label in the chart.
    sets = [
        ("FFO 40 to 49", ffo, 1, 1, "Solving FFO 40 to 49, against Edax"),
        ("FFO 40 to 49, two threads each", ffo, 1, 2, "Solving FFO 40 to 49 on two threads, against Edax"),
        ("Every 26th line of `hard-25.obf`", problems("hard-25.obf")[::26], 1, 1, None),
        ("`hard-20.obf`", problems("hard-20.obf"), 23, 1, None),
    ]
    solvers = [
        partial(solve_with_dawnstone, programs.dawnstone),
        partial(solve_with_edax, peers),
        partial(solve_with_dawnstone, peers.release),
    ]
    comparisons, node_counts = [], []
    for work, lines, turn, threads, headline in sets:
        seconds, nodes = [0.0] * len(solvers), [0] * len(solvers)
        for first in range(0, len(lines), turn):
            with tempfile.NamedTemporaryFile("w", suffix=".obf") as file:
                print(*lines[first : first + turn], sep="\n", file=file, flush=True)
                for index, solve in enumerate(solvers):
                    time, count = solve(Path(file.name), threads)
                    seconds[index] += time
                    nodes[index] += count
        ours, edax, release = ([total] for total in seconds)
        comparisons.append(Comparison(work, "Edax", Unit.SECONDS, ours, edax, headline))
        comparisons.append(Comparison(work, "0.1.0", Unit.SECONDS, ours, release))
        node_counts.append([work, *(Unit.COUNT.show([count]) for count in nodes)])
    return [
        comparison_table("solver", comparisons),
        Table("solver-nodes", ["Nodes searched", "Dawnstone", "Edax", "0.1.0"], node_counts),
    ]


def move_generation(programs: Programs, peers: Peers) -> list[Table]:
    perft = in_turn(
        lambda: last_json(programs.dawnstone, "othello", "perft", 11, "--threads", 1)["seconds"],
        lambda: ask_edax(peers, ["-n", "1", "-l", "1"], "perft 11", r"^\s*11,")[0],
    )
    playouts = in_turn(
        partial(criterion_rate, programs.bench("othello"), "playouts/dawnstone"),
        partial(criterion_rate, programs.bench("othello", native=True), "playouts/baseline"),
    )
    search = in_turn(
        *(
            lambda program=program: last_json(program, "bench", "search", "--threads", 1)["per_second"]
            for program in (programs.dawnstone, peers.release)
        )
    )
    rows = [
        Comparison("Perft 11", "Edax", Unit.SECONDS, *perft, "Othello perft 11, against Edax"),
        Comparison(
            "Random games",
            "Plain bitboards, 16 games side by side (native)",
            Unit.PER_SECOND,
            *playouts,
            "Random Othello games, against plain bitboards",
        ),
        Comparison("Midgame nodes", "0.1.0", Unit.PER_SECOND, *search),
    ]
    return [comparison_table("othello", rows)]
