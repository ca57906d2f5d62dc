"""Two Dask workers beside two local threads, and the costs that decide where a cluster stops scaling."""

import pickle
import statistics
import tempfile
import time
from collections.abc import Callable

import dawnstone
from dawnstone.evolution import Evolution
from distributed import Client, LocalCluster

ROUNDS = 5


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(name: str, work: Callable[..., object], units: int, client: Client) -> None:
    times = [(seconds(lambda: work(threads=2)), seconds(lambda: work(client=client))) for _ in range(ROUNDS)]
    here, there = (1000 * statistics.median(column) / units for column in zip(*times, strict=True))
    print(f"{name:42} threads {here:8.2f} ms, Dask {there:8.2f} ms, {here / there:4.0%}")


def evolution(client: Client) -> None:
    for preset, games, generations in (
        ("best-local", 64, 200),
        ("best", 64, 100),
        ("classic", 1024, 40),
        ("classic", 8192, 6),
    ):
        settings = {"games": 10**12, "points": {"generations": 0}, "fitness": {"games": games}}

        def work(
            preset: str = preset, settings: dict = settings, count: int = generations, **where: object
        ) -> None:
            Evolution(preset, **settings).run(count, **where)

        compare(f"a generation of {preset}, {games} games each", work, generations, client)


def costs(client: Client) -> None:
    tasks = 2000
    each = seconds(lambda: client.gather(client.map(abs, range(tasks), pure=False))) / tasks
    print(f"an empty task among many: {1e6 * each:.0f} µs")
    games: list[dawnstone.Game] = []
    dawnstone.match("random", "random", 20_000, seed=1, each=games.append)
    sent = pickle.dumps([game.board for game in games])
    with tempfile.TemporaryDirectory() as folder:
        library = dawnstone.Library.create(folder)
        each = seconds(lambda: library.add(pickle.loads(sent))) / len(games)
    print(
        f"an Othello game: {len(sent) / len(games):.0f} bytes, and {1e6 * each:.0f} µs to take in and store"
    )


if __name__ == "__main__":
    with (
        LocalCluster(host="127.0.0.1", processes=True, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        cluster.scale(2)
        client.wait_for_workers(2)
        Evolution("best").run(5, client=client)
        evolution(client)
        players = "engine,depth=4", "situation,depth=3"
        compare(
            "a match of 600 games at depth 4",
            lambda **where: dawnstone.match(*players, 600, epsilon=0.1, seed=1, **where),
            1,
            client,
        )
        costs(client)
