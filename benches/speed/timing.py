"""Ways to run a program and take a figure from it."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROUNDS = 5

Word = str | int | Path
# One figure for each round.
Samples = list[float]


def in_turn(*contenders: Callable[[], float], rounds: int = ROUNDS) -> list[Samples]:
    """Each contender's samples. They take turns, so that a drift in the machine's speed affects all alike."""
    figures = [[measure() for measure in contenders] for _ in range(rounds)]
    return [list(samples) for samples in zip(*figures, strict=True)]


def output(*command: Word, **environment: Word) -> str:
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    run = subprocess.run(list(map(str, command)), env=variables, capture_output=True, text=True)
    if run.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{run.stdout}{run.stderr}")
    return run.stdout


def last_json(*command: Word, **environment: Word) -> Any:
    """The summary that a command of `dawnstone` prints."""
    return json.loads(output(*command, "--json", **environment).splitlines()[-1])


def named_samples(*command: Word, **environment: Word) -> dict[str, Samples]:
    """Runs a benchmark that takes turns by itself, and prints lines of JSON with `name` and `samples`."""
    lines = map(json.loads, output(*command, **environment).splitlines())
    return {line["name"]: line["samples"] for line in lines}


def wall_seconds(*command: Word, **environment: Word) -> float:
    started = time.perf_counter()
    output(*command, **environment)
    return time.perf_counter() - started


def seconds_and_peak_bytes(*command: Word) -> tuple[float, float]:
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed")
    return time.perf_counter() - started, 1024 * usage.ru_maxrss


def criterion_seconds(bench: Path, name: str, **environment: Word) -> float:
    """The time of one iteration of a criterion benchmark."""
    return _criterion(bench, name, environment)[0]


def criterion_rate(bench: Path, name: str, **environment: Word) -> float:
    """A criterion benchmark's throughput, per second."""
    seconds, elements = _criterion(bench, name, environment)
    return elements / seconds


def _criterion(bench: Path, name: str, environment: dict[str, Word]) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as home:
        output(bench, "--bench", "--exact", name, "--measurement-time", 1, CRITERION_HOME=home, **environment)
        [results] = Path(home).rglob("new")
        nanoseconds = json.loads((results / "estimates.json").read_text())["median"]["point_estimate"]
        elements = json.loads((results / "benchmark.json").read_text())["throughput"]["Elements"]
    return nanoseconds / 1e9, elements
