"""Evolves an Othello player with CMA-ES: ten weights, one for each kind of square, against `swh`."""

import cma
import dawnstone
import numpy as np
from dawnstone.evolution import Fitness


def evolve(generations: int = 100) -> float:
    """Saves the player as `cma.toml`, and returns its score in games that it was not trained on."""
    fitness = Fitness("counter", symmetric=True, opponents="swh", games=512, margin=16)
    optimiser = cma.CMAEvolutionStrategy(
        np.zeros(fitness.genes), 1.0, {"popsize": 32, "seed": 1, "verbose": -9}
    )
    for generation in range(generations):
        genomes = optimiser.ask()
        scores = fitness(genomes, seed=generation)
        optimiser.tell(genomes, (-scores).tolist())  # it minimises
    player = fitness.weights(optimiser.result.xfavorite)
    player.save("cma.toml")
    return dawnstone.match(player, "swh", 10_000, epsilon=0.1, seed=1).score


if __name__ == "__main__":
    print(f"cma.toml scores {evolve():.3f} against swh")
