"""An evolution's games on a Dask cluster: by a team while generations are quick, and otherwise by tasks."""

from __future__ import annotations

import time
from collections import deque
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._cluster import RECOUNT_SECONDS, TASK_SECONDS, slots
from ._team import Marks, cuts, play_stretch

if TYPE_CHECKING:
    from distributed import Client

QUICK_GAMES = 100_000
"""Until a generation has been timed, it is taken to be quick if each thread has fewer games than this."""


class Sharing:
    """Finds the marks of each generation. It never changes the evolution, and may look ahead of it."""

    def __init__(self, client: Client, evolution: _native.Evolution) -> None:
        games_each = evolution.generation_games() / slots(client)
        self._client: Any = client
        self._evolution = evolution
        self._ahead: deque[Marks] = deque()
        self._due = -1
        """The generation that the first of those marks belong to."""
        self._is_quick = games_each < QUICK_GAMES
        self._next_team = 0.0
        self._pause = RECOUNT_SECONDS

    def marks(self, most: int) -> Marks:
        """Those of the next generation. `most` generations are wanted, with this one."""
        generation = self._evolution.generations()
        started = time.monotonic()
        if not self._ahead or generation != self._due:
            suits_a_team = self._is_quick and self._evolution.plays_quickly() and started >= self._next_team
            stretch = self._by_team(most) if suits_a_team else []
            self._ahead = deque(stretch or [self._by_tasks()])
            self._is_quick = time.monotonic() - started < TASK_SECONDS * len(self._ahead)
        self._due = generation + 1
        return self._ahead.popleft()

    def _by_team(self, most: int) -> list[Marks]:
        stretch = play_stretch(self._client, self._evolution, most)
        # A team may never work on this cluster, so each failure in a row waits longer than the last.
        self._next_team = 0.0 if stretch else time.monotonic() + self._pause
        self._pause = RECOUNT_SECONDS if stretch else 4 * self._pause
        return stretch

    def _by_tasks(self) -> Marks:
        population = self._evolution.population()
        shares = cuts(population, [1] * min(slots(self._client), population))
        # As a task's value, the snapshot is sent once, and is not lost with a worker.
        snapshot = self._client.submit(partial(bytes, self._evolution.snapshot()), pure=False)
        # A client waits 10 ms between messages. The last generation's futures are kept until now, or these
        # tasks would queue behind the message that releases them.
        self._futures = self._client.map(_play_share, shares, snapshot=snapshot, pure=False), snapshot
        return b"".join(self._client.gather(self._futures[0]))


def _play_share(share: tuple[int, int], snapshot: bytes) -> Marks:
    return _native.Evolution.replica(snapshot).play(*share, 1)
