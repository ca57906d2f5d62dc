import pickle

import numpy as np
import pytest
from dawnstone import match, read_games
from dawnstone.evolution import Evolution, Fitness, Weights


def test_a_score_depends_on_its_genome_and_the_seed_alone():
    fitness = Fitness("local", opponents=["swh", "table"], games=6, margin=8)
    genomes = np.random.default_rng(1).integers(-100, 100, (6, fitness.genes))
    scores = fitness(genomes, seed=1)
    assert len(set(scores)) > 1
    assert fitness(genomes[3], seed=1) == scores[3]
    assert (fitness(genomes[::-2].astype(np.float16), seed=1, threads=1) == scores[::-2]).all()
    assert (pickle.loads(pickle.dumps(fitness))(np.asfortranarray(genomes, np.int8), seed=1) == scores).all()
    assert (fitness(genomes, seed=2) != scores).any()
    assert fitness(genomes[:0]).shape == (0,)


def test_fitness_is_the_score_of_a_match(tmp_path):
    fitness = Fitness("counter", symmetric=True, games=4000)
    corners = np.eye(fitness.genes)[0]
    weights = fitness.weights(corners)
    assert fitness(corners, seed=1) == pytest.approx(
        match(weights, "swh", 4000, epsilon=0.1, seed=1).score, abs=0.04
    )
    weights.save(tmp_path / "corners.toml")
    assert Weights.load(tmp_path / "corners.toml") == weights == pickle.loads(pickle.dumps(weights))
    assert match(tmp_path / "corners.toml", "swh", seed=1) == match(weights, "swh", seed=1)


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    whole = Evolution("best-local", games=20_000, seed=2**64 - 1)
    history = whole.run()
    assert (
        Evolution("best-local", games=10_000, seed=2**64 - 1, folder=tmp_path).run(threads=1) == history[:2]
    )
    resumed = Evolution.resume(tmp_path, games=20_000)
    assert resumed.run() == history[2:] != []
    assert resumed.best == whole.best == Weights.load(tmp_path / "best.toml")


def test_changes_are_merged_into_the_settings():
    settings = Evolution("best", encoding={"counter": {}}, optimizer={"strategy": {"population": 8}}).settings
    assert settings["encoding"] == {"counter": {"symmetric": False}}
    assert (
        settings["optimizer"]["strategy"]["population"],
        settings["optimizer"]["strategy"]["patience"],
    ) == (8, 3000)


def test_settings_take_numpy_numbers_and_another_runs_settings():
    settings = Evolution(fitness={"games": np.int16(8), "epsilon": np.float32(0.1), "margin": None}).settings
    assert [settings["fitness"][key] for key in ("games", "epsilon", "margin")] == [
        8,
        float(np.float32(0.1)),
        1,
    ]
    assert Evolution("best", **settings).settings == settings


def test_a_fitness_of_your_own_is_followed():
    evolution = Evolution("best-local", encoding={"counter": {}})
    for _ in range(20):
        evolution.advance(evolution.genomes[:, 0])
    assert evolution.genomes.mean(axis=0).argmax() == 0


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Fitness()(np.zeros((2, 63))), ValueError, r"shape \(2, 63\): expected \(2, 64\)"),
        (lambda: Fitness()([[0] * 64, [np.nan] * 64]), ValueError, "genome 1: weight 1 is NaN"),
        (lambda: Fitness()(np.zeros((2, 64), complex)), TypeError, "dtype complex128"),
        (lambda: Fitness("counter", shapes=["a1"]), ValueError, "shapes"),
        (lambda: Fitness(games=10**12), ValueError, "games is"),
        (lambda: Fitness(opponents=[])(np.zeros(64)), ValueError, "no opponent"),
        (lambda: Fitness(opponents=print), TypeError, "opponent"),
        (lambda: Evolution("finest"), ValueError, "unknown preset"),
        (lambda: Evolution(fitness={"gmaes": 3}), ValueError, "^unknown field `gmaes`"),
        (lambda: Evolution(fitness={"opponents": "swh"}), ValueError, "in `fitness.opponents`"),
        (lambda: Evolution(encoding={"counter": {"symmetric": "no"}}), ValueError, "expected a boolean"),
        (lambda: Evolution(fitness={"epsilon": np.nan}), ValueError, "epsilon is nan"),
        (lambda: Evolution(fitness={"games": print}), TypeError, "games is"),
        (lambda: Evolution(version=3), ValueError, "version"),
        (lambda: Evolution(optimizer={"genetic": {"population": 10**9}}), ValueError, "population is"),
        (lambda: Evolution().advance([1, 2]), ValueError, "fitness has shape"),
        (lambda: Evolution("people", points={"generations": 0}).run(), ValueError, "a person"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_population_plays_itself_and_each_opponent_has_its_score():
    fitness = Fitness("counter", opponents=["population", "greedy"], games=320, random_moves=4, depth=2)
    genomes = np.random.default_rng(1).normal(size=(4, fitness.genes))
    scores = fitness.by_opponent(genomes, seed=1)
    assert scores.shape == (4, 5)
    assert scores.mean(axis=1) == pytest.approx(pickle.loads(pickle.dumps(fitness))(genomes, seed=1))
    among = scores[:, 1:]
    assert among.std() > 0.03
    assert among + among.T == pytest.approx(1, abs=0.3)
    with pytest.raises(ValueError, match="two for each of 201 opponents"):
        fitness(np.ones((200, fitness.genes)))


def test_gomoku_evolves_and_its_weights_play_only_gomoku(tmp_path):
    evolution = Evolution(game="gomoku", rule="renju", size=9, games=40_000, folder=tmp_path)
    before = evolution.test()["evolved-generalist"]
    evolution.run()
    del evolution
    evolution = Evolution.resume(tmp_path)
    assert evolution.test()["evolved-generalist"] > before + 0.1
    assert (tmp_path / "tests.csv").read_text().count("evolved-generalist") == 1
    best = pickle.loads(pickle.dumps(evolution.best))
    assert best == Weights.load(tmp_path / "best.toml")
    assert match(best, "random", 10, game="gomoku", seed=1).score == 1
    fitness = Fitness("lines", opponents=best, openings=["h8 i9"])
    assert fitness(np.zeros(fitness.genes), seed=1) < 0.1
    with pytest.raises(ValueError, match="play only Gomoku"):
        Fitness(opponents=best)(np.zeros(64))


def test_fitness_takes_games_as_openings_and_can_count_a_rout_as_a_loss(tmp_path):
    (tmp_path / "openings.txt").write_text("f5d6\nf5f6e6\n")

    def score(openings, **options):
        fitness = Fitness(opponents="greedy", games=256, margin=64, openings=openings, **options)
        return fitness(-np.ones(fitness.genes), seed=1)

    usual = score(["f5d6", "f5f6e6"])
    assert score(read_games(tmp_path / "openings.txt")) == usual
    assert score(["f5d6", "f5f6e6"], fewest_discs=10) < usual
