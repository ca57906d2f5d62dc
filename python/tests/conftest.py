import random

import pytest
from dawnstone import othello


@pytest.fixture(scope="session")
def endings():
    """Othello boards of random games, with about ten squares left."""
    rng, boards = random.Random(1), []
    for _ in range(40):
        board = othello.Board()
        while sum(board.discs) < 54 and not board.is_over:
            board = board.play(rng.choice(board.legal_actions))
        boards.append(board)
    return boards


@pytest.fixture
def outside():
    """A GTP program that only resigns, with a secret on its command line."""
    answers = "name) echo = Quitter;; version) echo = 2;; genmove) echo = resign;; *) echo =;;"
    return f"gtp:sh -c 'while read c rest; do case $c in {answers} esac; done' swordfish"
