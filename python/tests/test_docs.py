"""The code in the book, the docstrings and the examples runs as it is written."""

import doctest
import importlib
import pkgutil
import re
import runpy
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
