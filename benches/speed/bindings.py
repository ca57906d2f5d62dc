"""The engine from Python, Dask, WebAssembly, the browser and the command line."""

import sys
import tempfile
from functools import partial

from programs import ROOT, Peers, Programs
from tables import Comparison, Table, Unit, comparison_table
from timing import Samples, Word, in_turn, named_samples, wall_seconds

COMMANDS = [
    "--version",
    "othello analyze f5d6 --depth 1",
    "gomoku analyze h8i9 --depth 1 --rule renju",
    "library query starter-othello f5d6",
    "book query starter-othello f5d6",
]


def run_script(
    programs: Programs, script: str, *arguments: Word, one_core: bool = False
) -> dict[str, Samples]:
    launcher = ["taskset", "--cpu-list", "0"] if one_core else []
    command = [*launcher, sys.executable, ROOT / "benches/python" / script, *arguments]
    return named_samples(*command, PYTHONPATH=programs.python_package)


def pairs(found: dict[str, Samples], ours: str, theirs: str) -> list[tuple[str, Samples, Samples]]:
    """Each work for which there are samples named `WORK: ours` and `WORK: theirs`."""
    works = [name.removesuffix(f": {ours}") for name in found if name.endswith(f": {ours}")]
    return [(work, found[f"{work}: {ours}"], found[f"{work}: {theirs}"]) for work in works]


def python(programs: Programs, _: Peers) -> list[Table]:
    steps = run_script(programs, "steps.py", one_core=True)
    rows = []
    for game, peer in ("Othello", "pgx"), ("Othello", "OpenSpiel"), ("Gomoku", "OpenSpiel"):
        ours, theirs = steps[f"{game}: Dawnstone"], steps[f"{game}: {peer}"]
        headline = f"Othello steps from Python, against {peer}" if peer == "pgx" else None
        rows.append(Comparison(f"{game}, `Batch.step`", peer, Unit.PER_SECOND, ours, theirs, headline))
        choosing = steps[f"{game}: Dawnstone, choosing"]
        rows.append(Comparison("The same, with `random_actions`", peer, Unit.PER_SECOND, choosing, theirs))
    fitness = run_script(programs, "fitness.py", programs.bench("trial"), one_core=True)
    for work, ours, theirs in pairs(fitness, "Python", "Rust"):
        rows.append(Comparison(work, "The same call in Rust", Unit.PER_SECOND, ours, theirs))
    return [comparison_table("python", rows)]


def dask(programs: Programs, peers: Peers) -> list[Table]:
    found = run_script(programs, "cluster.py")
    rows = [
        Comparison(work, "Two threads", Unit.SECONDS, *times)
        for work, *times in pairs(found, "Dask", "threads")
    ]
    overheads = [[name, Unit.SECONDS.show(samples)] for name, samples in found.items() if ": " not in name]

    problems = (peers.data / "othello/fforum-40-59.obf").read_text().splitlines()
    for number in 53, 54:
        with tempfile.NamedTemporaryFile("w") as file:
            print(problems[number - 40], file=file, flush=True)
            [(_, *times)] = pairs(
                run_script(programs, "long_solves.py", "dask", file.name), "Dask", "threads"
            )
        headline = "Solving FFO 53 on two Dask workers, against two threads" if number == 53 else None
        rows.append(Comparison(f"Solving FFO {number}", "Two threads", Unit.SECONDS, *times, headline))
    return [comparison_table("dask", rows), Table("dask-overheads", ["Overhead", "Time"], overheads)]


def wasm(programs: Programs, _: Peers) -> list[Table]:
    command = ["node", programs.npm_package / "bench/speed.js", programs.dawnstone]
    rounds = [named_samples(*command) for _ in range(5)]
    found = {name: [sample for run in rounds for sample in run[name]] for name in rounds[0]}
    rows = []
    for work, ours, theirs in pairs(found, "wasm", "native"):
        headline = f"{work} in WebAssembly, against native portable code" if "Gomoku" in work else None
        rows.append(Comparison(work, "Native, `portable`", Unit.PER_SECOND, ours, theirs, headline))
    return [comparison_table("wasm", rows)]


def browser(programs: Programs, peers: Peers) -> list[Table]:
    command = ["node", programs.browser_tools / "bench/figures.js", "othello", "gomoku", "tree", "stalls"]
    tree = peers.data / "gomoku/sgf/tao-openings-gb2312.sgf"
    found = named_samples(*command, DAWNSTONE=programs.dawnstone, TREE=tree)
    memory = found.pop("peak memory")
    rows = [
        [name, str(len(times)), Unit.SECONDS.show(times), Unit.SECONDS.show([max(times)])]
        for name, times in found.items()
    ]
    rows.append(["200 stalled uploads: the server's peak memory", "1", "", Unit.BYTES.show(memory)])
    return [Table("browser", ["Delay", "Trials", "Median", "Worst"], rows)]


def start_up(programs: Programs, _: Peers) -> list[Table]:
    commands = (partial(wall_seconds, programs.dawnstone, *command.split()) for command in COMMANDS)
    times = in_turn(*commands, rounds=31)
    rows = [
        [f"`{command}`", Unit.SECONDS.show(samples)] for command, samples in zip(COMMANDS, times, strict=True)
    ]
    return [Table("start-up", ["`dawnstone`", "Whole process"], rows)]
