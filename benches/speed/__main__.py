"""Measures the speed tables of PERF.md, and rewrites them and the README's chart.

It builds everything first, so that nothing else runs while it measures. If sections are named, it only prints
their tables. It needs Linux on x86-64, and PERF.md says what else.
"""

import argparse
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path

import bindings
import gomoku
import kernels
import models
import othello
import report
import stores
from programs import WORK, Peers, Programs
from tables import Table

SECTIONS: dict[str, Callable[[Programs, Peers], list[Table]]] = {
    "solver": othello.solver,
    "othello": othello.move_generation,
    "gomoku": gomoku.search_and_proofs,
    "fitness": kernels.fitness,
    "tiers": kernels.tiers,
    "library": stores.library,
    "book": stores.book,
    "models": models.statespace_and_semantic,
    "python": bindings.python,
    "dask": bindings.dask,
    "wasm": bindings.wasm,
    "browser": bindings.browser,
    "start-up": bindings.start_up,
}


def existing_path(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python benches/speed", description=__doc__)
    for flag, meaning in {
        "--data": "the folder of public test files",
        "--edax": "Edax's program",
        "--edax-weights": "its eval.dat",
        "--rapfi": "pbrain-rapfi, with its classical configuration beside it",
        "--release": "the program dawnstone of release 0.1.0",
    }.items():
        parser.add_argument(flag, type=existing_path, required=True, metavar="PATH", help=meaning)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--resume", action="store_true", help="keep the sections that a stopped run finished")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    peers = Peers(arguments.data, arguments.edax, arguments.edax_weights, arguments.rapfi, arguments.release)
    programs = Programs()
    if arguments.only:
        for name in arguments.only:
            print(*SECTIONS[name](programs, peers), sep="\n\n", end="\n\n", flush=True)
        return

    programs.build_all()
    saved = WORK / "finished.pickle"
    finished: dict[str, list[Table]] = {}
    if arguments.resume and saved.exists():
        finished = pickle.loads(saved.read_bytes())
    for name, measure in SECTIONS.items():
        if name not in finished:
            started = time.monotonic()
            finished[name] = measure(programs, peers)
            saved.write_bytes(pickle.dumps(finished))
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
        print(*finished[name], sep="\n\n", end="\n\n", flush=True)
    report.write([table for name in SECTIONS for table in finished[name]])


if __name__ == "__main__":
    main()
