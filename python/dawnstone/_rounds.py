"""Rounds of tasks on a Dask cluster, each of which has to wait for the one before.

The scheduler's queues add about 20 ms to a round, and a generation of evolution can take less than that. So
quick rounds go straight to the workers, over Dask's own connections and with the client's credentials. A
task is a pure function, so if that fails for any reason the round is simply run again by the scheduler.
"""

from __future__ import annotations

import asyncio
import operator
import pickle
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any, TypeVar

from ._cluster import RECOUNT_SECONDS, TASK_SECONDS, slots

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

PATIENCE_SECONDS = 4 * TASK_SECONDS
"""How long a quick round may take before its workers are taken to be out of reach."""


class Rounds:
    """Runs lists of tasks, of about one for each of the cluster's `slots`."""

    def __init__(self, client: Client) -> None:
        self._client: Any = client
        self.slots = slots(client)
        self._addresses: list[str] = []
        """A worker's address for each of its threads, while rounds are quick and go straight there."""
        self._next_survey = 0.0
        self._pause = RECOUNT_SECONDS

    def run(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        started = time.monotonic()
        values = self._straight(tasks) if self._addresses else None
        if values is None:
            values = self._scheduled(tasks)
        now = time.monotonic()
        if now - started > TASK_SECONDS:
            self._addresses, self.slots = [], slots(self._client)
        elif now > self._next_survey:
            self._survey()
        return values

    def _survey(self) -> None:
        """Finds the workers as they are now, and has each listen."""
        threads = self._client.run(_listen, on_error="ignore")
        self._addresses = [address for address, count in threads.items() for _ in range(count)]
        self._next_survey, self.slots = time.monotonic() + self._pause, max(1, len(self._addresses))

    def _scheduled(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        # A client waits 10 ms between messages. The last round's futures are kept until now, or these tasks
        # would queue behind the message that releases them.
        self._futures = self._client.map(operator.call, tasks, key="dawnstone", pure=False)
        return list(self._client.gather(self._futures))

    def _straight(self, tasks: Sequence[Callable[[], T]]) -> list[T] | None:
        async def ask() -> list[bytes]:
            workers = map(self._client.rpc, cycle(self._addresses))
            calls = [next(workers).dawnstone(task=pickle.dumps(task)) for task in tasks]
            return list(await asyncio.wait_for(asyncio.gather(*calls), PATIENCE_SECONDS))

        try:
            return [pickle.loads(value) for value in self._client.sync(ask)]
        except Exception:
            # Behind a gateway the workers are never in reach, so each try waits longer than the last.
            self._pause *= 4
            self._addresses, self._next_survey = [], time.monotonic() + self._pause
            return None


def _listen(dask_worker: Any) -> int:
    """Has a worker run the tasks that come straight to it, on its own threads. Returns their number."""

    async def answer(task: bytes) -> bytes:
        work = dask_worker.executor.submit(lambda: pickle.dumps(pickle.loads(task)()))
        return bytes(await asyncio.wrap_future(work))

    dask_worker.handlers["dawnstone"] = answer
    return int(dask_worker.state.nthreads)
