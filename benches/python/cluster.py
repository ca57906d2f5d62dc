"""Two Dask workers beside two local threads, and the costs that decide where a cluster stops scaling."""

import pickle
import tempfile
import time
from collections.abc import Callable

import dawnstone
from dawnstone.evolution import Evolution
from distributed import Client, LocalCluster
from samples import report

ROUNDS = 5


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(name: str, work: Callable[..., object], units: int, client: Client) -> None:
    times = [(seconds(lambda: work(threads=2)), seconds(lambda: work(client=client))) for _ in range(ROUNDS)]
    for where, column in zip(["threads", "Dask"], zip(*times, strict=True), strict=True):
        report(f"{name}: {where}", [total / units for total in column])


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

        compare(f"A generation of `{preset}`, {games:,} games each", work, generations, client)


def costs(client: Client) -> None:
    tasks = 2000
    each = seconds(lambda: client.gather(client.map(abs, range(tasks), pure=False))) / tasks
    report("An empty task among many", [each])
    games: list[dawnstone.Game] = []
    dawnstone.match("random", "random", 20_000, seed=1, each=games.append)
    sent = pickle.dumps([game.board for game in games])
    with tempfile.TemporaryDirectory() as folder:
        library = dawnstone.Library.create(folder)
        each = seconds(lambda: library.add(pickle.loads(sent))) / len(games)
    report(f"Reading and storing an Othello game of {len(sent) / len(games):.0f} bytes", [each])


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
            "A match of 600 games at depth 4",
            lambda **where: dawnstone.match(*players, 600, epsilon=0.1, seed=1, **where),
            1,
            client,
        )
        costs(client)
