"""Solves that outlast one sitting or one machine, each beside an ordinary solve.

python benches/python/long_solves.py resumed|dask PROBLEMS.obf
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from dawnstone import othello
from distributed import Client, LocalCluster
from samples import report

STOPS = 3
HASH_MEGABYTES = 64


def resumed(boards: list[othello.Board]) -> None:
    """Each sitting has a new engine, and is stopped after a quarter of the unbroken solve's nodes."""
    for board in boards:
        unbroken = othello.Engine(hash=HASH_MEGABYTES).solve(board)
        sitting = unbroken.nodes // (STOPS + 1)
        with tempfile.TemporaryDirectory() as book:
            for _ in range(STOPS):
                with suppress(TimeoutError):
                    othello.Engine(hash=HASH_MEGABYTES).solve(board, nodes=sitting, book=book)
            last = othello.Engine(hash=HASH_MEGABYTES).solve(board, book=book)
        assert last.score == unbroken.score
        print(
            f"{unbroken.nodes:12} nodes, resumed {(STOPS * sitting + last.nodes) / unbroken.nodes:.2f} times"
        )


def dask(boards: list[othello.Board]) -> None:
    """Two workers of one thread each, beside two threads with as much memory for their table."""
    with (
        LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        for board in boards:
            here = othello.Engine(threads=2, hash=2 * HASH_MEGABYTES).solve(board)
            there = othello.solve(board, client=client)
            assert there.score == here.score
            report(f"{board}: threads", [here.seconds])
            report(f"{board}: Dask", [there.seconds])


if __name__ == "__main__":
    work = {"resumed": resumed, "dask": dask}[sys.argv[1]]
    work([othello.Board(line.split(";")[0]) for line in Path(sys.argv[2]).read_text().splitlines()])
