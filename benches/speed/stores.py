"""The library and the book: lookups beside other stores, and how costs grow with size."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

from programs import Peers, Programs
from tables import Comparison, Table, Unit, comparison_table, growth_table
from timing import Samples, in_turn, named_samples, output, seconds_and_peak_bytes, wall_seconds

LIBRARY_SIZES = [1000, 10_000, 100_000, 1_000_000]
COMMAND_ROUNDS = 61
MEMORY_READ = "One read from memory"


def library(programs: Programs, _: Peers) -> list[Table]:
    found = named_samples(programs.stores)

    def beside(work: str, ours: str, baseline: str, theirs: str, headline: str | None = None) -> Comparison:
        return Comparison(work, baseline, Unit.SECONDS, found[ours], found[theirs], headline)

    lookup, chart = "`Library::lookup`", "A library lookup, against"
    lookups = [
        beside(lookup, "library", "SQLite", "SQLite", f"{chart} SQLite"),
        beside(lookup, "library", "LMDB", "LMDB", f"{chart} LMDB"),
        beside(
            lookup, "library", "A hash table of bare keys", "folded", f"{chart} a hash table of bare keys"
        ),
        beside(lookup, "library", MEMORY_READ, "memory read"),
        beside("`Library::lookup_each`, per position", "library, in batches", MEMORY_READ, "memory read"),
    ]
    symmetry = [
        [
            description,
            Unit.BYTES.show(found[f"{name}, bytes"]),
            Unit.SECONDS.show(found[f"{name}, filling"]),
            Unit.SECONDS.show(found[name]),
        ]
        for name, description in {
            "folded": "Folded: one image of each",
            "expanded": "Expanded: all eight",
        }.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        growth = library_growth(programs.dawnstone, Path(folder))
    return [
        comparison_table("library", lookups),
        Table(
            "symmetry",
            ["A plain table of 10 million positions", "Size", "Time to fill", "A lookup"],
            symmetry,
        ),
        growth,
    ]


def library_growth(dawnstone: Path, folder: Path) -> Table:
    all_games, file = folder / "all.txt", folder / "games.txt"
    count = LIBRARY_SIZES[-1] + COMMAND_ROUNDS
    output(
        dawnstone,
        "othello",
        "match",
        "random",
        "random",
        "--games",
        count + count % 2,
        "--seed",
        1,
        "--out",
        all_games,
    )

    def first_games(start: int, stop: int) -> Path:
        with all_games.open() as games, file.open("w") as chosen:
            chosen.writelines(line.split()[0] + "\n" for line in islice(games, start, stop))
        return file

    seconds: dict[int, Samples] = {size: [] for size in LIBRARY_SIZES}
    memory: dict[int, Samples] = {size: [] for size in LIBRARY_SIZES}
    for size in LIBRARY_SIZES:
        first_games(0, size)
        for _ in range(1 if size == LIBRARY_SIZES[-1] else 3):
            shutil.rmtree(folder / str(size), ignore_errors=True)
            command = ["library", "import", str(folder / str(size)), str(file), "--game", "othello"]
            time, peak = seconds_and_peak_bytes(dawnstone, *command)
            seconds[size].append(time)
            memory[size].append(peak)

    def add_one(path: Path, games: Iterator[str]) -> float:
        file.write_text(next(games))
        return wall_seconds(dawnstone, "library", "import", path, file)

    new_games = first_games(LIBRARY_SIZES[-1], count).read_text().splitlines()
    ends = [folder / str(size) for size in (LIBRARY_SIZES[0], LIBRARY_SIZES[-1])]
    queries = in_turn(
        *(partial(wall_seconds, dawnstone, "library", "query", path, "f5d6") for path in ends),
        rounds=COMMAND_ROUNDS,
    )
    additions = in_turn(*(partial(add_one, path, iter(new_games)) for path in ends), rounds=COMMAND_ROUNDS)
    costs = [
        ("`library query`, at 1,000 and 1,000,000 games", Unit.SECONDS, *queries),
        ("`library import` of one more game, at the same sizes", Unit.SECONDS, *additions),
    ]
    for small, large in pairwise(LIBRARY_SIZES[1:]):
        costs.append(
            (f"Importing {small:,} and {large:,} games", Unit.SECONDS, seconds[small], seconds[large])
        )
        costs.append(("Its peak memory", Unit.BYTES, memory[small], memory[large]))
    return growth_table("library-growth", costs)


def book(programs: Programs, _: Peers) -> list[Table]:
    found = named_samples(programs.bench("book"))
    lookup = Comparison(
        "`Book::value`", MEMORY_READ, Unit.SECONDS, found["Book::value"], found["memory read"]
    )
    opening = "`Book::open` and one lookup, at 1,000 and 10,000,000 positions"
    costs = [(opening, Unit.SECONDS, found["open smallest"], found["open largest"])]
    for small, large in pairwise([100_000, 1_000_000, 10_000_000]):
        work = f"Importing and backing up {small:,} and {large:,} positions"
        costs.append((work, Unit.SECONDS, found[f"import {small}"], found[f"import {large}"]))
    return [comparison_table("book", [lookup]), growth_table("book-growth", costs)]
