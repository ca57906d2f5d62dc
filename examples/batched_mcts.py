"""Monte Carlo tree search (MCTS) over many games of Othello at once, with an evaluator written in Python.

The search is PUCT, as in AlphaZero. Each simulation adds one node to every game's tree, so the evaluator is
asked about a whole batch at a time. The positions of all the nodes are kept in one large `Batch`.
"""

import copy
from collections.abc import Callable
from functools import partial
from typing import Final

import numpy as np
from dawnstone import Batch, Step
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Actions = NDArray[np.int64]
Evaluator = Callable[[Step], tuple[Floats, Floats]]
"""Gives each game a prior for each action, and a value from −1 to 1 for the side to move."""
Player = Callable[[Batch], Actions]

GAME: Final = "othello"
EXPLORATION = 1.5

QUADRANT = np.array([[30, -6, 2, 1], [-6, -12, -1, -1], [2, -1, 0, 0], [1, -1, 0, 0]])
SQUARE_WEIGHTS = np.pad(QUADRANT, (0, 4), "symmetric")


def weighted_squares(step: Step) -> tuple[Floats, Floats]:
    """Values squares and mobility, and favours no move. Your network goes in its place."""
    discs = step.observations[..., 0] - step.observations[..., 1]
    mobility = step.masks.sum(axis=1)
    lead = (discs * SQUARE_WEIGHTS).sum(axis=(1, 2)) + 2 * (mobility - 8)
    return step.masks / np.maximum(mobility, 1)[:, None], np.tanh(lead / 60)


def worth_to_mover(step: Step, values: Floats) -> Floats:
    """What the move that led to `step` is worth to the side that made it."""
    return np.where(step.terminated, step.rewards, -values)


def mcts(roots: Batch, evaluator: Evaluator, simulations: int) -> Actions:
    """The most visited action of each game."""
    games = np.arange(len(roots))
    nodes = simulations + 1
    # Node n of game g is positions[g * nodes + n]. Node 0 is the root, and simulation n adds node n.
    positions = Batch(GAME, len(roots) * nodes, auto_reset=False)
    leaves = Batch(GAME, len(roots), auto_reset=False)
    roots.scatter(positions, games * nodes)

    step = roots.observe()
    edges = (len(roots), nodes, step.masks.shape[1])
    legal = np.zeros(edges, bool)
    children = np.zeros(edges, int)  # 0 where there is none
    priors, visits, totals = np.zeros((3, *edges))
    values = np.zeros(edges[:2])
    legal[:, 0] = step.masks
    priors[:, 0], values[:, 0] = evaluator(step)

    def select(game: Actions, node: Actions) -> Actions:
        tries = visits[game, node]
        # An action that has not been tried is taken to be worth what its node is.
        mean = np.where(tries > 0, totals[game, node] / np.maximum(tries, 1), values[game, node, None])
        bonus = priors[game, node] * np.sqrt(1 + tries.sum(axis=1, keepdims=True)) / (1 + tries)
        return np.where(legal[game, node], mean + EXPLORATION * bonus, -np.inf).argmax(axis=1)

    for new in range(1, nodes):
        # Selection: each game goes down its tree, until it takes an action that has no child.
        parents = np.zeros_like(games)
        actions = np.zeros_like(games)
        path = []
        going = games
        while len(going):
            actions[going] = select(going, parents[going])
            path.append((going, parents[going], actions[going]))
            below = children[path[-1]]
            going = going[below > 0]
            parents[going] = below[below > 0]

        # Expansion: the parents are fetched, stepped and stored. The end of a game never becomes a child.
        leaves.gather(positions, games * nodes + parents)
        step = leaves.step(actions)
        leaves.scatter(positions, games * nodes + new)
        children[games, parents, actions] = np.where(step.terminated, 0, new)
        legal[:, new] = step.masks
        priors[:, new], values[:, new] = evaluator(step)

        # Backup: the sign changes at every ply, since a pass is a move.
        worth = worth_to_mover(step, values[:, new])
        for game, node, action in reversed(path):
            visits[game, node, action] += 1
            totals[game, node, action] += worth[game]
            worth[game] *= -1

    return visits[:, 0].argmax(axis=1)


def one_ply(roots: Batch, evaluator: Evaluator) -> Actions:
    """The action of each game that leads to the best value."""
    masks = roots.observe().masks
    games, actions = np.nonzero(masks)
    children = Batch(GAME, len(games), auto_reset=False)
    children.gather(roots, games)
    step = children.step(actions)
    worth = np.full(masks.shape, -np.inf)
    worth[games, actions] = worth_to_mover(step, evaluator(step)[1])
    return worth.argmax(axis=1)


def play(openings: Batch, first: Player, second: Player) -> Floats:
    """The points of `first` in each game: 1 for a win, and a half for a draw."""
    batch = copy.copy(openings)
    results = np.zeros(len(batch))
    while True:
        for player, sign in (first, 1), (second, -1):
            step = batch.step(player(batch))
            results += sign * step.rewards
            if step.terminated.all():
                return (results + 1) / 2


def match(a: Player, b: Player, pairs: int, seed: int) -> tuple[float, float]:
    """The score of `a`, and half the width of its 95% interval. Each opening is played from both sides."""
    openings = Batch(GAME, pairs, seed=seed, random_moves=8, auto_reset=False)
    # The two games of an opening are not independent, so the error is that of the pairs.
    scores = (play(openings, a, b) + 1 - play(openings, b, a)) / 2
    return float(scores.mean()), float(1.96 * scores.std(ddof=1) / np.sqrt(pairs))


if __name__ == "__main__":
    PAIRS, SIMULATIONS = 200, 64
    searcher = partial(mcts, evaluator=weighted_squares, simulations=SIMULATIONS)
    score, error = match(searcher, partial(one_ply, evaluator=weighted_squares), PAIRS, seed=1)
    print(f"{SIMULATIONS} simulations against one ply: {score:.3f} ± {error:.3f} in {2 * PAIRS} games")
