"""Counts the instructions of the NEON and portable tiers under QEMU, for each unit of a benchmark's work.

An emulator cannot time anything, but it counts exactly. Each benchmark runs twice, the second time with more
jobs, and the difference leaves out the program's start.
"""

import argparse
import bisect
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

# Each benchmark's jobs, after the one that is left out.
JOBS = {"fitness": 1, "playouts": 1, "search": 10, "solve": 4, "gomoku-search": 1}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("program", help="a release build of dawnstone for aarch64")
parser.add_argument("names", nargs="*", default=JOBS, help="the benchmarks to count")
parser.add_argument("--cpu", default="max", help="QEMU's processor; cortex-a72 has no dot products")
parser.add_argument("--functions", type=int, default=0, metavar="N", help="show the N costliest functions")
arguments = parser.parse_args()

listing = subprocess.check_output(["nm", "--defined-only", "-nC", arguments.program], text=True)
symbols = [line.split(maxsplit=2) for line in listing.splitlines()]
symbols = [(int(address, 16), name) for address, _, name in symbols if not name.startswith("$")]
symbols.append((symbols[-1][0] + 1, "shared libraries"))


def count(plugin, name, tier, jobs):
    """The work that so many jobs do, and the instructions of each function."""
    qemu = ["qemu-aarch64", "-cpu", arguments.cpu, "-plugin", plugin, arguments.program]
    run = subprocess.run(
        [*qemu, "bench", name, "--jobs", "--threads", "1", "--json"],
        input="".join(f"{seed}\n" for seed in range(jobs)),
        env={"QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu", **os.environ, "DAWNSTONE_SIMD": tier},
        capture_output=True,
        text=True,
        check=True,
    )
    functions = Counter()
    for address, instructions in map(str.split, run.stderr.splitlines()):
        place = bisect.bisect(symbols, int(address, 16), key=lambda symbol: symbol[0])
        functions[symbols[place - 1][1]] += int(instructions)
    return sum(json.loads(line)["work"] for line in run.stdout.splitlines()), functions


with tempfile.TemporaryDirectory() as folder:
    plugin = f"{folder}/count.so"
    source = Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", plugin], check=True)
    for name in arguments.names:
        costs = {}
        for tier in ["portable", "neon"]:
            first_work, first = count(plugin, name, tier, 1)
            all_work, functions = count(plugin, name, tier, 1 + JOBS[name])
            functions.subtract(first)
            work = all_work - first_work
            costs[tier] = functions.total() / work
            for function, instructions in functions.most_common(arguments.functions):
                print(f"    {tier:8} {instructions / work:9.1f}  {function}")
        neon, portable = costs["neon"], costs["portable"]
        print(f"{name}: {neon:.0f} instructions, beside {portable:.0f} portably: {neon / portable:.2f}×")
