"""Workers that play quick generations among themselves.

Dask's scheduler adds about 20 ms to a round of tasks, and a generation can take a tenth of that. So each
worker is given a replica of the evolution. It plays its share of a generation, swaps marks with the others
over Dask's own connections, and works out the next generation for itself. Every replica comes to the same
one, so no genome travels.
"""

from __future__ import annotations

import asyncio
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from . import _native

Marks = bytes
"""Each individual's fitness and score, as the engine packs them. Shares are joined in order."""

STRETCH_SECONDS = 1.0
"""How long a team goes on before it reports."""

BRIEF_SECONDS = 0.02
"""A share this short is played in the worker's event loop, since going to a thread and back takes 0.5 ms."""

PATIENCE_SECONDS = 2.0
"""How long a member waits for the others to join."""

MUSTER_SECONDS = 10.0
"""How long a worker waits for its orders. None come if the client was interrupted."""

FROZEN_SECONDS = 60.0
"""A stretch that takes this long has a member that is alive, but does not answer."""


class Place(NamedTuple):
    """A worker, and the individuals that it plays."""

    address: str
    threads: int
    first: int
    end: int


@dataclass(frozen=True)
class _Orders:
    team: str
    places: list[Place]
    snapshot: bytes
    most: int


def cuts(population: int, weights: list[int]) -> list[tuple[int, int]]:
    """The first and the end of each share of `population`, in proportion to `weights`."""
    total = sum(weights)
    return list(pairwise(population * weight // total for weight in accumulate(weights, initial=0)))


def play_stretch(client: Any, evolution: _native.Evolution, most: int) -> list[Marks]:
    """The marks of up to `most` of the coming generations, or of none if any worker failed."""
    team = f"dawnstone-{uuid.uuid4().hex}"
    threads: dict[str, int] = client.run(_enlist, team, on_error="ignore")
    shares = cuts(evolution.population(), list(threads.values())) if threads else []
    places = [Place(*worker, *share) for worker, share in zip(threads.items(), shares, strict=True)]
    orders = _Orders(team, [place for place in places if place.first < place.end], evolution.snapshot(), most)
    reports = client.run(_serve, orders, on_error="ignore")
    return max(reports.values(), key=len, default=[])


class _Member:
    """A worker's part in one stretch."""

    def __init__(self) -> None:
        self._callers: asyncio.Queue[tuple[int, Any]] = asyncio.Queue()
        self._peers: dict[int, Any] = {}
        self._done = asyncio.Event()

    async def answer(self, comm: Any, rank: int) -> None:
        """Among the worker's handlers, this takes the other members' calls."""
        self._callers.put_nowait((rank, comm))
        # Dask would read from the connection again as soon as this returned.
        await self._done.wait()

    async def join(self, worker: Any, orders: _Orders, rank: int) -> None:
        """Calls the members before this one, and is called by those after."""
        import distributed.comm

        dask: Any = distributed.comm
        for other, place in enumerate(orders.places[:rank]):
            self._peers[other] = await dask.connect(place.address, **worker.connection_args)
            await self._peers[other].write({"op": orders.team, "rank": rank, "reply": False})
        while len(self._peers) < len(orders.places) - 1:
            self._peers.update([await self._callers.get()])

    async def swap(self, mine: Any, rank: int) -> list[Any]:
        """What every member has to say, in order."""
        for peer in self._peers.values():
            peer.allow_offload = False  # Measuring a message takes longer than packing it.
            await peer.write(mine)
        await asyncio.sleep(0)  # The slowest member never has to wait, but its worker has other duties.
        ranks = range(len(self._peers) + 1)
        return [mine if other == rank else await self._peers[other].read() for other in ranks]

    async def play(self, orders: _Orders, rank: int) -> list[Marks]:
        place = orders.places[rank]
        history: list[Marks] = []
        is_brief = False

        def next_share() -> Marks | None:
            nonlocal is_brief
            started = time.monotonic()
            if history:
                replica.finish(history[-1], place.threads)
            share = replica.play(place.first, place.end, place.threads) if replica.plays_next() else None
            is_brief = time.monotonic() - started < BRIEF_SECONDS
            return share

        # Not one of the worker's threads, for which the whole team might have to wait.
        with ThreadPoolExecutor(1) as thread:
            aside = partial(asyncio.get_running_loop().run_in_executor, thread)
            replica = await aside(_native.Evolution.replica, orders.snapshot)
            deadline = time.monotonic() + STRETCH_SECONDS
            is_late = False
            while len(history) < orders.most and not is_late:
                share = next_share() if is_brief else await aside(next_share)
                if share is None:
                    break
                shares, late = zip(*await self.swap((share, time.monotonic() > deadline), rank), strict=True)
                history.append(b"".join(shares))
                is_late = any(late)
        return history

    async def leave(self) -> None:
        """Hangs up, which is also how the others learn that this one has failed."""
        while not self._callers.empty():
            self._peers.update([self._callers.get_nowait()])
        await asyncio.gather(*(peer.close() for peer in self._peers.values()), return_exceptions=True)
        self._done.set()


async def _enlist(team: str, dask_worker: Any) -> int:
    member = _Member()
    dask_worker.handlers[team] = member.answer

    async def give_up() -> None:
        if dask_worker.handlers.pop(team, None):
            await member.leave()

    dask_worker.loop.call_later(MUSTER_SECONDS, give_up)
    return int(dask_worker.state.nthreads)


async def _serve(orders: _Orders, dask_worker: Any) -> list[Marks]:
    """Plays a worker's part. The first member reports for all."""
    if orders.team not in dask_worker.handlers:
        return []
    member: _Member = dask_worker.handlers[orders.team].__self__
    addresses = [place.address for place in orders.places]
    try:
        if dask_worker.address not in addresses:
            return []
        rank = addresses.index(dask_worker.address)
        await asyncio.wait_for(member.join(dask_worker, orders, rank), PATIENCE_SECONDS)
        dask_worker.handlers.pop(orders.team, None)
        history = await asyncio.wait_for(member.play(orders, rank), FROZEN_SECONDS)
        return history if rank == 0 else []
    except (OSError, RuntimeError, ValueError):
        # The scheduler's tasks take over, and raise the error again if it was not a worker's death.
        return []
    finally:
        dask_worker.handlers.pop(orders.team, None)
        await member.leave()
