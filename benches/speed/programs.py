"""The programs that are timed: the peers, and release builds of the working tree."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target/speed"

BENCHES = ["othello", "fitness", "gomoku", "rapfi", "book", "statespace", "semantic", "trial"]
# Their baselines are plain code, which gets every instruction that the processor has.
NATIVE_BENCHES = ["othello", "fitness"]


@dataclass(frozen=True)
class Peers:
    data: Path
    edax: Path
    edax_weights: Path
    rapfi: Path
    release: Path


class Programs:
    """Each is built when it is first asked for."""

    def __init__(self) -> None:
        WORK.mkdir(parents=True, exist_ok=True)
        self._benches: dict[tuple[str, bool], Path] = {}

    def build_all(self) -> None:
        for name in BENCHES:
            self.bench(name)
        for name in NATIVE_BENCHES:
            self.bench(name, native=True)
        _ = self.dawnstone, self.stores, self.python_package, self.npm_package, self.browser_tools

    @cached_property
    def dawnstone(self) -> Path:
        return _cargo("dawnstone", "build", "--release", "--package", "dawnstone", "--bin", "dawnstone")

    @cached_property
    def stores(self) -> Path:
        return _cargo("stores", "build", "--release", "--package", "dawnstone-stores")

    def bench(self, name: str, native: bool = False) -> Path:
        """With `native`, the benchmark's own code is compiled for this processor. The library never is."""
        if (name, native) not in self._benches:
            command = ["rustc", "--release", "--package", "dawnstone-benches", "--bench", name]
            flags = ["--", "-Ctarget-cpu=native"] if native else []
            self._benches[name, native] = _cargo(f"{name}-native" if native else name, *command, *flags)
        return self._benches[name, native]

    @cached_property
    def python_package(self) -> Path:
        """The folder to put on `PYTHONPATH`."""
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade"]
        subprocess.run([*pip, "--target", WORK / "python", ROOT], check=True, stdout=sys.stderr)
        return WORK / "python"

    @cached_property
    def npm_package(self) -> Path:
        _npm("npm", "ci")
        _npm("npm", "run", "build")
        return ROOT / "npm"

    @cached_property
    def browser_tools(self) -> Path:
        _npm("web", "ci")
        return ROOT / "web"


def _cargo(name: str, command: str, *arguments: str) -> Path:
    """Builds a program, and keeps a copy that later builds do not replace."""
    cargo = ["cargo", command, "--locked", "--message-format=json-render-diagnostics", *arguments]
    messages = map(json.loads, subprocess.check_output(cargo, cwd=ROOT, text=True).splitlines())
    executables = [message["executable"] for message in messages if message.get("executable")]
    return Path(shutil.copy(executables[-1], WORK / name))


def _npm(folder: str, *arguments: str) -> None:
    environment = os.environ | {"npm_config_audit": "false", "npm_config_fund": "false"}
    subprocess.run(["npm", *arguments], cwd=ROOT / folder, env=environment, check=True, stdout=sys.stderr)
