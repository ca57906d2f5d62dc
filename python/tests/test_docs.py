"""The code in the book, the docstrings and the examples runs as it is written."""

import doctest
import importlib
import pkgutil
import re
import runpy
from functools import partial
from pathlib import Path

import dawnstone
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [
    page for page in [ROOT / "README.md", *ROOT.glob("book/src/*.md")] if "```python\n" in page.read_text()
]
MODULES = ["dawnstone", *(module.name for module in pkgutil.iter_modules(dawnstone.__path__, "dawnstone."))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
        exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("name", MODULES)
def test_docstrings_examples_hold(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0


def test_the_cma_example_learns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert runpy.run_path(ROOT / "examples/cma_fitness.py")["evolve"](generations=15) > 0.4


def test_the_tree_search_example_beats_one_ply():
    example = runpy.run_path(ROOT / "examples/batched_mcts.py")
    searcher = partial(example["mcts"], evaluator=example["weighted_squares"], simulations=32)
    one_ply = partial(example["one_ply"], evaluator=example["weighted_squares"])
    score, error = example["match"](searcher, one_ply, pairs=32, seed=2)
    assert score - error > 0.5
    assert example["match"](one_ply, one_ply, pairs=32, seed=2) == (0.5, 0)
