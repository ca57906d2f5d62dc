"""Fitness games a second from Python, beside the same call from Rust, on one core.

Its argument is the program that `trial.rs` compiles to.
"""

import subprocess
import sys
import time

import numpy as np
from dawnstone.evolution import Fitness
from samples import report

ROUNDS = 5
CALLS_PER_ROUND = 21


def compare(rust: subprocess.Popen[str], players: int, games: int) -> None:
    fitness = Fitness("local", games=games)
    genomes = (np.arange(players * fitness.genes) * 7919 % 251 - 125.5).reshape(players, -1)
    seconds = []
    for _ in range(ROUNDS * CALLS_PER_ROUND):
        print(players, games, file=rust.stdin, flush=True)
        theirs, total = map(float, rust.stdout.readline().split())
        started = time.perf_counter()
        scores = fitness(genomes, seed=1, threads=1)
        seconds.append((theirs, time.perf_counter() - started))
        assert abs(scores.sum() - total) < 1e-9, "the two played different games"
    rates = players * games / np.median(np.reshape(seconds, (ROUNDS, CALLS_PER_ROUND, 2)), axis=1)
    for language, samples in zip(["Rust", "Python"], rates.T, strict=True):
        report(f"`Fitness`, {players} genomes × {games:,} games: {language}", samples)


if __name__ == "__main__":
    with subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:
        for players, games in (16, 64), (64, 64), (30, 1024):
            compare(rust, players, games)
